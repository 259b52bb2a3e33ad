/* swco: stackful coroutines. Each thread has its own, and they stay on it. */
#ifndef SWCO_H
#define SWCO_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A call that fails has changed nothing. */
typedef enum swco_error {
    SWCO_OK = 0,
    SWCO_ERROR_ARGUMENT = 1,     /* a null pointer, or a size or count out of range */
    SWCO_ERROR_MEMORY = 2,       /* no memory, or a guard could not be set */
    SWCO_ERROR_ACTIVE = 3,       /* the coroutine is running or waiting */
    SWCO_ERROR_FINISHED = 4,     /* the coroutine has returned */
    SWCO_ERROR_NO_COROUTINE = 5, /* the caller is not in a coroutine */
    SWCO_ERROR_THREAD = 6,       /* the object belongs to another thread */
    SWCO_ERROR_IN_USE = 7        /* the shared stacks still have coroutines */
} swco_error;

/* Returns a static description of `error`. */
const char *swco_strerror(swco_error error);

/* Coroutines */

typedef struct swco swco;
typedef struct swco_shared swco_shared;
typedef void (*swco_entry)(void *arg);

typedef enum swco_state {
    SWCO_NEW = 0,
    SWCO_SUSPENDED = 1,
    SWCO_RUNNING = 2,
    SWCO_WAITING = 3, /* inside swco_resume */
    SWCO_FINISHED = 4
} swco_state;

/* What a switch returns: the value from the side that switched back, or NULL and an error. */
typedef struct swco_result {
    void *value;
    swco_error error;
} swco_result;

#define SWCO_DEFAULT_STACK_SIZE ((size_t)128 * 1024)
#define SWCO_MAX_STACK_SIZE ((size_t)1024 * 1024 * 1024)

/* Creates a coroutine that calls entry(arg) when it first gets control, on a guarded private stack
 * with at least `stack_size` usable bytes (0: the default). */
swco_error swco_create(swco **out, swco_entry entry, void *arg, size_t stack_size);
/* The same on the next stack of `shared`, round-robin. The coroutine's locals are at their
 * addresses only until another coroutine runs on that stack. */
swco_error swco_create_shared(swco **out, swco_entry entry, void *arg, swco_shared *shared);
/* Frees a new, suspended or finished coroutine without unwinding it. Accepts NULL. */
swco_error swco_destroy(swco *co);

/* Runs `co` until it yields, or finishes (which gives NULL). The call that suspended `co` returns
 * `value`; a new coroutine has no such call and does not see it. */
swco_result swco_resume(swco *co, void *value);
/* Suspends the caller; its resumer's swco_resume returns `value`. */
swco_result swco_yield(void *value);
/* Suspends the caller; `co` gets `value` and takes over the caller's resumer. */
swco_result swco_transfer(swco *co, void *value);

/* Returns the running coroutine, or NULL outside any. */
swco *swco_current(void);
/* These three need a live coroutine of this thread. The data pointer starts as NULL. */
swco_state swco_status(const swco *co);
void *swco_data(const swco *co);
void swco_set_data(swco *co, void *data);

/* Stacks */

/* Creates a pool of `count` guarded stacks of `stack_size` bytes (0: the default) to share. */
swco_error swco_shared_create(swco_shared **out, size_t count, size_t stack_size);
/* Frees a pool whose coroutines have all been destroyed. Accepts NULL. */
swco_error swco_shared_destroy(swco_shared *shared);
/* Unmaps the private stacks that this thread keeps for reuse. Thread exit does so too. */
void swco_trim(void);

/* Bare contexts: no checks, the caller owns the stacks, and any thread may continue one. */

/* The fields are private. A zeroed context stands for whatever first switches away through it. */
typedef struct swco_context {
    void *sp;
    struct swco_span {
        void *low;
        size_t size;
    } span;
    swco_entry entry;
    void *arg;
    struct swco_extras {
        uintptr_t tool_id;
        void *shadow_stack;
        void *shadow_token;
    } extras;
} swco_context;

/* Prepares `context`, which must not move afterwards, to call entry(arg) on `size` bytes from
 * `stack` up, of any alignment. A return from `entry` aborts. */
void swco_context_make(swco_context *context, void *stack, size_t size, swco_entry entry,
                       void *arg);
/* Saves the caller in `from` and continues `to`, which must be another context. */
void swco_context_switch(swco_context *from, swco_context *to);
/* Ends a made context: frees its shadow stack, if the process has those, and tells sanitizers and
 * Valgrind that its stack is plain memory again. */
void swco_context_release(swco_context *context);

#ifdef __cplusplus
}
#endif

/* On any other CPU, and on a portable back end, resume and yield stay calls. */
#if defined(SWCO_INLINE_SWITCH) && !defined(SWCO_PORTABLE_BACKEND) && defined(__LP64__) &&         \
    (defined(__x86_64__) || defined(__aarch64__))
#include "swco/inline.h"
#endif

#endif
