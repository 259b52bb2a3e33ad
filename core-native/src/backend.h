/* What a back end defines: a folder of arch/, or a file of portable/.
 *
 * A suspended context is one pointer, `sp`, into its own stack, where all of its state lies. */
#ifndef SWCO_BACKEND_H
#define SWCO_BACKEND_H

#undef SWCO_INLINE_SWITCH /* the library is what inlined code falls back on */
#include "swco/records.h"

#define SWCO_INTERNAL __attribute__((visibility("hidden")))
#define SWCO_NOINLINE __attribute__((noinline))

/* The general model would put a call to __tls_get_addr in every switch of a shared library. */
#if defined(__PIC__) && !defined(__PIE__)
#define SWCO_PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))
#else
#define SWCO_PER_THREAD _Thread_local __attribute__((tls_model("local-exec")))
#endif

/* Returns the `sp` of a context that calls start(arg) and then finish(), which never returns. It
 * runs below `low + size` rounded down to 16, with the ABI's default floating-point control, and
 * backtraces end there. */
SWCO_INTERNAL void *swco_backend_make(void *low, size_t size, swco_entry start, void *arg,
                                      void (*finish)(void));

/* Suspends the caller, stores its `sp` in `*from`, and makes the call that suspended `*to` return
 * {value, error}. The order leaves swco_resume's own arguments where they are. */
SWCO_INTERNAL swco_result swco_backend_switch(void *const *to, void *value, void **from,
                                              swco_error error);

#if !defined(SWCO_PORTABLE_BACKEND) && (defined(__x86_64__) || defined(__aarch64__))
/* Whether the thread runs with a shadow stack: x86's CET, or Arm's guarded control stack. */
SWCO_INTERNAL bool swco_backend_has_shadow_stack(void);
/* With one, every switch is this one. A token is the address at which a shadow stack is entered. */
SWCO_INTERNAL swco_result swco_backend_shadow_switch(void *const *to, void *value, void **from,
                                                     swco_error error, void *to_token,
                                                     void **from_token);
#else
#define swco_backend_has_shadow_stack() false
#define swco_backend_shadow_switch(to, value, from, error, ...)                                    \
    swco_backend_switch(to, value, from, error)
#endif

/* swco_backend_lowest_live gives the lowest address that a suspended context still needs. */
#ifdef SWCO_PORTABLE_BACKEND
SWCO_INTERNAL char *swco_backend_lowest_live(void *sp);
enum { SWCO_BACKEND_STACK_USE = 12 * 1024 }; /* two ucontext_t take 9 KiB on AArch64 */
#else
SWCO_INLINE char *swco_backend_lowest_live(void *sp) {
    return sp;
}
enum { SWCO_BACKEND_STACK_USE = 0 };
#endif

#endif
