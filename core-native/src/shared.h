/* Pools of shared stacks, and the buffers that hold evicted frames. */
#ifndef SWCO_SHARED_H
#define SWCO_SHARED_H

#include "coroutine.h"

/* A change of control from `self` to `target`, with the link that each has afterwards. */
struct swco_move {
    swco *self;
    swco *target;
    void *value;
    swco_link self_link;
    swco_link target_link;
};

struct swco_shared {
    size_t count;
    size_t next;
    size_t coroutines;
    /* The relay is a context that makes the moves which a coroutine cannot make from its own stack.
     */
    struct swco_stack relay_stack;
    void *relay_sp; /* NULL until first needed */
    struct swco_move relayed;
    struct swco_stack stacks[];
};

struct swco_saved {
    uint32_t capacity;
    uint32_t size;
    char bytes[];
};

/* Returns a record with only its `stack` set, or NULL. */
SWCO_INTERNAL swco *swco_shared_take(swco_shared *shared);
SWCO_INTERNAL void swco_shared_give_back(swco *co);
SWCO_INTERNAL bool swco_shared_resize_saved(swco *co, size_t size);

/* Makes room to evict `co`, which occupies its stack and is not running, and notes the size. */
SWCO_INLINE bool swco_shared_reserve(swco *co) {
    enum { TOLERATED_WASTE = 4096 };
    size_t size = (size_t)(swco_stack_top(co->stack) - swco_backend_lowest_live(co->sp));
    size_t capacity = co->saved ? co->saved->capacity : 0;
    bool suits = co->saved && size <= capacity && capacity <= 4 * size + TOLERATED_WASTE;
    if (!SWCO_LIKELY(suits) && !swco_shared_resize_saved(co, size)) {
        return false;
    }
    co->saved->size = (uint32_t)size;
    return true;
}

#endif
