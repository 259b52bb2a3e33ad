#include "jump.h"

#include "cpu.h"
#include "tools.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the C++ ABI's name, and ThreadSanitizer's
__attribute__((weak)) struct swco_exceptions *__cxa_get_globals(void);
__attribute__((weak)) void __tsan_switch_to_fiber(void *fiber, unsigned flags);
// NOLINTEND(bugprone-reserved-identifier)

static const struct swco_exceptions always_empty = {.uncaught = 0};
const struct swco_exceptions swco_never_empty = {.uncaught = 1};

static struct swco_exceptions *thread_exceptions(void) {
    /* C++ declares the function const, which would let LTO reuse another thread's answer. */
    struct swco_exceptions *(*volatile get)(void) = __cxa_get_globals;
    return get ? get() : NULL;
}

/* A last departure frees AddressSanitizer's fake stack, so these locals must not be on it. */
#define ON_REAL_STACK __attribute__((no_sanitize_address))

ON_REAL_STACK SWCO_NOINLINE swco_result swco_careful_jump(struct swco_side to,
                                                          struct swco_side from, swco_result passed,
                                                          bool is_last) {
    struct swco_exceptions *record = thread_exceptions();
    struct swco_exceptions parked = always_empty;
    if (record) {
        parked = *record;
        *record = always_empty;
    }
    bool has_shadow_stack = swco_backend_has_shadow_stack();
    if (swco_thread.exceptions == &swco_never_empty && !swco_sanitizer_present() &&
        !has_shadow_stack) {
        swco_learn_cpu();
        swco_thread.exceptions = record ? record : &always_empty;
    }

    void *token = NULL;
    void *fiber = swco_tools_depart(is_last ? NULL : &token, &from, &to);
    /* No instrumented function may return between this and the switch. */
    if (fiber) {
        __tsan_switch_to_fiber(fiber, 0);
    }
    swco_result result =
        has_shadow_stack
            ? swco_backend_shadow_switch(to.sp, passed.value, from.sp, passed.error,
                                         to.extras->shadow_token, &from.extras->shadow_token)
            : swco_backend_switch(to.sp, passed.value, from.sp, passed.error);
    swco_tools_arrive(token);

    record = thread_exceptions();
    if (record) {
        *record = parked;
    }
    return result;
}
