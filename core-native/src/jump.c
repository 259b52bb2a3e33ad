#include "jump.h"

#include "tools.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ ABI's name
__attribute__((weak)) struct swco_exceptions *__cxa_get_globals(void);

static const struct swco_exceptions always_empty = {NULL, 0};
static const struct swco_exceptions never_empty = {NULL, 1};

SWCO_PER_THREAD const struct swco_exceptions *swco_watched_exceptions = &never_empty;

static struct swco_exceptions *thread_exceptions(void) {
    /* C++ declares the function const, which would let LTO reuse another thread's answer. */
    struct swco_exceptions *(*volatile get)(void) = __cxa_get_globals;
    return get ? get() : NULL;
}

SWCO_NOINLINE swco_result swco_careful_jump(void *const *to, void *value, void **from,
                                            swco_error error, const struct swco_span *to_span,
                                            struct swco_span *from_span) {
    struct swco_exceptions *record = thread_exceptions();
    struct swco_exceptions parked = always_empty;
    if (record) {
        parked = *record;
        *record = always_empty;
    }
    if (!swco_asan_present()) {
        swco_watched_exceptions = record ? record : &always_empty;
    }

    void *token = NULL;
    swco_tools_depart(&token, from_span, to_span);
    swco_result result = swco_backend_switch(to, value, from, error);
    swco_tools_arrive(token);

    record = thread_exceptions();
    if (record) {
        *record = parked;
    }
    return result;
}
