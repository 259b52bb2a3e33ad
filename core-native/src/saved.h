/* The heap buffer that holds a coroutine's frames while another occupies its stack. */
#ifndef SWCO_SAVED_H
#define SWCO_SAVED_H

#include <string.h>

#include "coroutine.h"

struct swco_saved {
    uint32_t capacity;
    uint32_t size;
    _Alignas(max_align_t) char bytes[]; /* as a stack is, which saves a tenth of a short switch */
};

enum {
    /* A long copy is much faster between addresses at the same offset in a cache line. */
    SWCO_LONG_COPY = 1024,
    SWCO_CACHE_LINE = 64,
    SWCO_TOLERATED_WASTE = 4096,
};

/* Makes room to copy out `co`, which occupies its stack and is not running. */
SWCO_INTERNAL bool swco_saved_reserve(swco *co);

SWCO_INLINE size_t swco_live_size(const swco *co) {
    return (size_t)(swco_stack_top(co->stack) - swco_backend_lowest_live(co->sp));
}

/* True if the buffer is large enough, and not worth shrinking. */
SWCO_INLINE bool swco_saved_suits(const struct swco_saved *saved, size_t size) {
    return saved && size <= saved->capacity &&
           saved->capacity <= 4 * (uint64_t)size + SWCO_TOLERATED_WASTE;
}

SWCO_INLINE char *swco_saved_place(struct swco_saved *saved, const char *low, size_t size) {
    size_t shift = ((uintptr_t)low - (uintptr_t)saved->bytes) % SWCO_CACHE_LINE;
    return saved->bytes + (size < SWCO_LONG_COPY ? 0 : shift);
}

SWCO_INLINE void swco_copy_out(const swco *co) {
    size_t size = swco_live_size(co);
    const char *low = swco_backend_lowest_live(co->sp);
    co->saved->size = (uint32_t)size;
    memcpy(swco_saved_place(co->saved, low, size), low, size);
}

SWCO_INLINE void swco_copy_in(const swco *co) {
    size_t size = co->saved->size;
    char *low = swco_stack_top(co->stack) - size;
    memcpy(low, swco_saved_place(co->saved, low, size), size);
}

#endif
