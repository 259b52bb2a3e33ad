/* Guarded stacks. A private stack is simply one whose occupant never changes. */
#ifndef SWCO_STACK_H
#define SWCO_STACK_H

#include <stdbool.h>
#include <stdint.h>

#include "backend.h"

struct swco_stack {
    swco *occupant;      /* whose frames are in place, if anyone's */
    uintptr_t thread_id; /* the owner */

    bool watched; /* by a sanitizer, Valgrind or a shadow stack */
    struct swco_span span;
    swco_shared *pool; /* NULL if private */
    void *mapping;
    size_t mapping_size;
    size_t tool_id;
};

SWCO_INLINE char *swco_stack_top(const struct swco_stack *stack) {
    return (char *)stack->span.low + stack->span.size;
}

/* Sets up `stack` for this thread with `size` usable bytes or more. On failure nothing is held. */
SWCO_INTERNAL swco_error swco_stack_map(struct swco_stack *stack, size_t size);
SWCO_INTERNAL void swco_stack_unmap(struct swco_stack *stack);

#endif
