#include "tools.h"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define RUNNING_ON_VALGRIND 0
#define VALGRIND_STACK_REGISTER(low, high) 0
#define VALGRIND_STACK_DEREGISTER(id)
#define VALGRIND_MAKE_MEM_UNDEFINED(low, size) 0
#endif

// NOLINTBEGIN(bugprone-reserved-identifier): AddressSanitizer's names
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **token, const void *low,
                                                          size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *token, const void **old_low,
                                                           size_t *old_size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *low, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

static SWCO_PER_THREAD struct swco_span *span_to_learn;

bool swco_asan_present(void) {
    return __sanitizer_start_switch_fiber != NULL;
}

bool swco_tools_present(void) {
    return swco_asan_present() || RUNNING_ON_VALGRIND;
}

size_t swco_tools_add_stack(struct swco_span span) {
    (void)span; /* Valgrind's macros are empty on a CPU that it does not know */
    return VALGRIND_STACK_REGISTER(span.low, (char *)span.low + span.size);
}

void swco_tools_remove_stack(size_t id, struct swco_span span) {
    (void)id;
    VALGRIND_STACK_DEREGISTER(id);
    swco_tools_wipe(span);
}

void swco_tools_expose(void *low, size_t size) {
    if (swco_asan_present()) {
        __asan_unpoison_memory_region(low, size);
    }
}

void swco_tools_wipe(struct swco_span span) {
    swco_tools_expose(span.low, span.size);
    (void)VALGRIND_MAKE_MEM_UNDEFINED(span.low, span.size);
}

void swco_tools_depart(void **token, struct swco_span *from, const struct swco_span *to) {
    if (swco_asan_present()) {
        span_to_learn = from->size == 0 ? from : NULL;
        __sanitizer_start_switch_fiber(token, to->low, to->size);
    }
}

/* Not inlined, because the thread may have changed since swco_tools_depart. */
SWCO_NOINLINE void swco_tools_arrive(void *token) {
    if (swco_asan_present()) {
        struct swco_span *span = span_to_learn;
        __sanitizer_finish_switch_fiber(token, span ? (const void **)&span->low : NULL,
                                        span ? &span->size : NULL);
    }
}
