/* Pools of shared stacks. */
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
    struct swco_with_extras relay; /* its sp is NULL until first needed */
    struct swco_move relayed;
    struct swco_stack stacks[];
};

/* Returns a record with only its `stack` set, or NULL. */
SWCO_INTERNAL swco *swco_shared_take(swco_shared *shared);
SWCO_INTERNAL void swco_shared_give_back(swco *co);

#endif
