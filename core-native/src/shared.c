#include "shared.h"

#include <stdlib.h>

#include "extras.h"

/* The relay itself needs little, but malloc and signal handlers run there too. */
#define RELAY_STACK_SIZE SWCO_DEFAULT_STACK_SIZE

static void discard(swco_shared *shared) {
    for (size_t i = 0; i < shared->count; i++) {
        swco_stack_unmap(&shared->stacks[i]);
    }
    swco_extras_destroy(&shared->relay.extras, shared->relay_stack.span);
    swco_stack_unmap(&shared->relay_stack);
    free(shared);
}

swco_error swco_shared_create(swco_shared **out, size_t count, size_t stack_size) {
    size_t max_count = (PTRDIFF_MAX - sizeof(swco_shared)) / sizeof(struct swco_stack);
    if (!out || count == 0 || count > max_count || stack_size > SWCO_MAX_STACK_SIZE) {
        return SWCO_ERROR_ARGUMENT;
    }
    swco_shared *shared = calloc(1, sizeof *shared + count * sizeof(struct swco_stack));
    if (!shared || swco_stack_map(&shared->relay_stack, RELAY_STACK_SIZE) != SWCO_OK) {
        free(shared);
        return SWCO_ERROR_MEMORY;
    }
    shared->relay.co.stack = &shared->relay_stack;
    if (!swco_extras_create(&shared->relay.extras, shared->relay_stack.span)) {
        discard(shared);
        return SWCO_ERROR_MEMORY;
    }
    for (; shared->count < count; shared->count++) {
        struct swco_stack *stack = &shared->stacks[shared->count];
        if (swco_stack_map(stack, stack_size ? stack_size : SWCO_DEFAULT_STACK_SIZE) != SWCO_OK) {
            discard(shared);
            return SWCO_ERROR_MEMORY;
        }
        stack->pool = shared;
    }
    *out = shared;
    return SWCO_OK;
}

swco_error swco_shared_destroy(swco_shared *shared) {
    if (!shared) {
        return SWCO_OK;
    }
    if (shared->relay_stack.thread_id != swco_thread.id) {
        return SWCO_ERROR_THREAD;
    }
    if (shared->coroutines != 0) {
        return SWCO_ERROR_IN_USE;
    }
    discard(shared);
    return SWCO_OK;
}

swco *swco_shared_take(swco_shared *shared) {
    swco *co = malloc(shared->relay_stack.watched ? sizeof(struct swco_with_extras) : sizeof *co);
    if (co) {
        co->stack = &shared->stacks[shared->next];
        shared->next = (shared->next + 1) % shared->count;
        shared->coroutines++;
    }
    return co;
}

void swco_shared_give_back(swco *co) {
    co->stack->pool->coroutines--;
    if (co->link.mark != SWCO_MARK_NEW) {
        free(co->saved);
    }
    free(co);
}
