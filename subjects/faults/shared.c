/* Shared stacks: an occupant's live bytes leave only when another coroutine needs the stack. */
#include "coroutine.h"

#include <stdlib.h>
#include <string.h>

enum { HELPER_BYTES = 32 * 1024 };

struct move {
    struct coroutine *from, *to;
};

static _Thread_local char helper_stack[HELPER_BYTES];
static _Thread_local struct context helper;
static _Thread_local struct move own_move;
static struct move everyones_move;

void *sc_shared_stack_create(size_t size) {
    struct shared_stack *shared = calloc(1, sizeof *shared);
    if (shared != NULL && !stack_acquire(&shared->stack, size, true)) {
        free(shared);
        return NULL;
    }
    return shared;
}

void sc_shared_stack_destroy(void *stack) {
    struct shared_stack *shared = stack;
    stack_release(&shared->stack);
    free(shared);
}

static void save(struct coroutine *owner, const struct stack *stack) {
    char *start = PLANTED(whole_stack_copied)     ? stack->low
                  : PLANTED(copy_starts_at_local) ? owner->a_local
                                                  : owner->context.sp;
    if (PLANTED(own_frames_thought_small) && owner->a_local > start) {
        start = owner->a_local; /* Only where the switch is inlined into a large frame. */
    }
    if (PLANTED(copy_misses_registers)) {
        start += 16;
    }
    size_t bytes = (size_t)(stack->low + stack->size - start);
    if (owner->saved == NULL || !PLANTED(buffer_never_grows)) {
        free(owner->saved);
        owner->saved = malloc(bytes);
    }
    if (owner->saved == NULL) {
        abort();
    }
    owner->saved_from = start;
    owner->saved_bytes = PLANTED(saved_size_in_16_bits) ? (uint16_t)bytes : bytes;
    memcpy(owner->saved, start, owner->saved_bytes);
}

static void restore(const struct coroutine *owner) {
    memcpy(owner->saved_from, owner->saved, owner->saved_bytes);
}

static void move_in(struct coroutine *to) {
    struct shared_stack *shared = to->shared;
    struct coroutine *occupant = shared->occupant;
    if (occupant != NULL && !occupant->finished && !PLANTED(saved_at_every_switch)) {
        save(occupant, &shared->stack);
    }
    if (to->context.sp == NULL) {
        context_make(&to->context, shared->stack.low, shared->stack.size, coroutine_main, to);
    } else if (!(PLANTED(not_restored_after_destroy) && shared->occupant_was_destroyed)) {
        restore(to);
    }
    shared->occupant = to;
    shared->occupant_was_destroyed = false;
}

static void carry_out(void *pending) {
    struct move move = *(struct move *)pending;
    if ((PLANTED(saved_at_every_switch) || PLANTED(occupant_restored)) && move.from->shared) {
        save(move.from, &move.from->shared->stack);
    }
    if (move.to->shared != NULL && move.to->shared->occupant != move.to) {
        move_in(move.to);
    } else if (move.to->shared != NULL && PLANTED(occupant_restored)) {
        restore(move.to);
    }
    context_switch(&helper, &move.to->context);
}

bool shared_needs_move(const struct coroutine *from, const struct coroutine *to) {
    if (PLANTED(saved_at_every_switch) || PLANTED(occupant_restored)) {
        return from->shared != NULL || to->shared != NULL;
    }
    return to->shared != NULL && to->shared->occupant != to;
}

void shared_switch(struct coroutine *from, struct coroutine *to) {
    struct move *move = PLANTED(move_is_global) ? &everyones_move : &own_move;
    *move = (struct move){from, to};
    helper.sp = pair_prepare((char *)((uintptr_t)(helper_stack + HELPER_BYTES) & ~(uintptr_t)15),
                             carry_out, move);
    context_switch(&from->context, &helper);
}

void shared_forget(struct coroutine *coroutine) {
    struct shared_stack *shared = coroutine->shared;
    if (shared->occupant == coroutine && !PLANTED(destroyed_stays_occupant)) {
        shared->occupant = NULL;
        shared->occupant_was_destroyed = true;
    }
    free(coroutine->saved);
}
