#include "tools.h"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define RUNNING_ON_VALGRIND 0
#define VALGRIND_STACK_REGISTER(low, high) 0
#define VALGRIND_STACK_DEREGISTER(id)
#define VALGRIND_MAKE_MEM_UNDEFINED(low, size) 0
#endif

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers' names
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **token, const void *low,
                                                          size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *token, const void **old_low,
                                                           size_t *old_size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *low, size_t size);
__attribute__((weak)) void __lsan_register_root_region(const void *low, size_t size);
__attribute__((weak)) void __lsan_unregister_root_region(const void *low, size_t size);
__attribute__((weak)) void *__tsan_get_current_fiber(void);
__attribute__((weak)) void *__tsan_create_fiber(unsigned flags);
__attribute__((weak)) void __tsan_destroy_fiber(void *fiber);
// NOLINTEND(bugprone-reserved-identifier)

static SWCO_PER_THREAD struct swco_span *span_to_learn;

static bool asan_present(void) {
    return __sanitizer_start_switch_fiber != NULL;
}

static bool tsan_present(void) {
    return __tsan_create_fiber != NULL;
}

bool swco_sanitizer_present(void) {
    return asan_present() || tsan_present();
}

bool swco_tools_present(void) {
    return swco_sanitizer_present() || __lsan_register_root_region || RUNNING_ON_VALGRIND;
}

size_t swco_tools_add_stack(struct swco_span span) {
    /* By itself, LeakSanitizer looks for pointers only in the stack that is running. */
    if (__lsan_register_root_region) {
        __lsan_register_root_region(span.low, span.size);
    }
    return VALGRIND_STACK_REGISTER(span.low, (char *)span.low + span.size);
}

void swco_tools_remove_stack(size_t id, struct swco_span span) {
    (void)id; /* Valgrind's macros are empty on a CPU that it does not know */
    if (__lsan_unregister_root_region) {
        __lsan_unregister_root_region(span.low, span.size);
    }
    VALGRIND_STACK_DEREGISTER(id);
    swco_tools_wipe(span);
}

void swco_tools_expose(void *low, size_t size) {
    if (asan_present()) {
        __asan_unpoison_memory_region(low, size);
    }
}

void swco_tools_wipe(struct swco_span span) {
    swco_tools_expose(span.low, span.size);
    (void)VALGRIND_MAKE_MEM_UNDEFINED(span.low, span.size);
}

/* To catch a use after return, AddressSanitizer keeps locals in a fake stack, which LeakSanitizer
 * must search too. It has 11 parts, each of the stack's size but from 64 KiB to 1 MiB. */
static size_t fake_stack_size(struct swco_span stack) {
    size_t part = (size_t)64 * 1024;
    while (part < (size_t)1024 * 1024 && (part < stack.size || stack.size == 0)) {
        part *= 2;
    }
    return 11 * part;
}

void *swco_tools_depart(void **token, const struct swco_side *from, const struct swco_side *to) {
    if (asan_present()) {
        span_to_learn = from->span->size == 0 ? from->span : NULL;
        __sanitizer_start_switch_fiber(token, to->span->low, to->span->size);
        if (token && *token && !from->extras->tool_id && __lsan_register_root_region) {
            from->extras->tool_id = (uintptr_t)*token;
            __lsan_register_root_region(*token, fake_stack_size(*from->span));
        }
    } else if (tsan_present()) {
        from->extras->tool_id = (uintptr_t)__tsan_get_current_fiber();
        if (!to->extras->tool_id) {
            to->extras->tool_id = (uintptr_t)__tsan_create_fiber(0);
        }
        return (void *)to->extras->tool_id;
    }
    return NULL;
}

/* Not inlined, because the thread may have changed since swco_tools_depart. */
SWCO_NOINLINE void swco_tools_arrive(void *token) {
    if (asan_present()) {
        struct swco_span *span = span_to_learn;
        __sanitizer_finish_switch_fiber(token, span ? (const void **)&span->low : NULL,
                                        span ? &span->size : NULL);
        if (span) {
            swco_tools_add_stack(*span);
        }
    }
}

void swco_tools_forget(const struct swco_extras *extras, struct swco_span stack) {
    if (extras->tool_id && asan_present()) {
        __lsan_unregister_root_region((void *)extras->tool_id, fake_stack_size(stack));
    } else if (extras->tool_id && tsan_present()) {
        __tsan_destroy_fiber((void *)extras->tool_id);
    }
}
