/* Resume, yield, transfer and finish.
 *
 * Each has a short path for a target whose frames are in place, and otherwise describes a move.
 * All of them end in a tail call: a C frame that returned after the switch would cost a
 * mispredicted return, which takes as long as the switch itself. */
#include <stdlib.h>
#include <string.h>

#include "jump.h"
#include "shared.h"
#include "tools.h"

static const swco_link suspended = {.mark = SWCO_MARK_SUSPENDED};

static void start(void *arg);
static void finish(void);

static SWCO_NOINLINE swco_result refuse(swco_error error) {
    return (swco_result){NULL, error};
}

/* Copies the occupant out, if there is one, and the target in. Must run on another stack. */
SWCO_INLINE bool change_occupant(const struct swco_move *move) {
    swco *target = move->target;
    struct swco_stack *stack = target->stack;
    swco *occupant = stack->occupant;
    char *top = swco_stack_top(stack);
    if (occupant) {
        if (!swco_shared_reserve(occupant)) {
            return false;
        }
        struct swco_saved *saved = occupant->saved;
        if (stack->watched) {
            swco_tools_expose(top - saved->size, saved->size);
        }
        memcpy(saved->bytes, top - saved->size, saved->size);
        stack->displaced +=
            swco_is_active(occupant == move->self ? move->self_link : occupant->link);
    }
    if (stack->watched) {
        swco_tools_wipe(stack->span);
    }
    stack->occupant = target;
    if (target->link.mark == SWCO_MARK_NEW) {
        target->sp =
            swco_backend_make(stack->span.low, stack->span.size, start, target->arg, finish);
    } else {
        stack->displaced -= swco_is_active(target->link);
        memcpy(top - target->saved->size, target->saved->bytes, target->saved->size);
    }
    return true;
}

/* Does all of a move but the switch, or nothing if memory is short. */
SWCO_INLINE bool prepare(const struct swco_move *move) {
    if (move->target->stack->occupant != move->target && !change_occupant(move)) {
        return false;
    }
    move->self->link = move->self_link;
    move->target->link = move->target_link;
    swco_thread.current = move->target;
    return true;
}

/* A finishing coroutine has nobody to report a failure to, yet may have to evict someone to bring
 * its resumer back. So whoever suspends in a waiting coroutine's place reserves its buffer then. */
SWCO_INLINE bool must_reserve(const struct swco_move *move) {
    return move->self->stack->displaced != 0 && move->self_link.mark == SWCO_MARK_SUSPENDED;
}

static void relay(void *arg) {
    swco_shared *pool = arg;
    const struct swco_move *move = &pool->relayed;
    swco_tools_arrive(NULL);
    for (;;) {
        bool moved = (!must_reserve(move) || swco_shared_reserve(move->self)) && prepare(move);
        swco *next = swco_thread.current;
        void *value = moved ? move->value : NULL;
        swco_error error = moved ? SWCO_OK : SWCO_ERROR_MEMORY;
        if (SWCO_LIKELY(swco_plain_jump_will_do())) {
            swco_backend_switch(&pool->relay_sp, next->sp, value, error);
        } else {
            swco_careful_jump(&pool->relay_sp, next->sp, value, error, &pool->relay_stack.span,
                              &next->stack->span);
        }
    }
}

struct destination {
    void *sp; /* NULL if memory is short */
    const struct swco_span *span;
};

/* Says where to switch to: the target, made ready, or else the relay. */
SWCO_INLINE struct destination route(struct swco_move move) {
    if (move.self->stack == move.target->stack || must_reserve(&move)) {
        swco_shared *pool = move.self->stack->pool;
        const struct swco_span *span = &pool->relay_stack.span;
        if (!pool->relay_sp) {
            pool->relay_sp = swco_backend_make(span->low, span->size, relay, pool, abort);
        }
        pool->relayed = move;
        return (struct destination){pool->relay_sp, span};
    }
    return (struct destination){prepare(&move) ? move.target->sp : NULL, &move.target->stack->span};
}

static SWCO_NOINLINE swco_result make_move(swco *target, swco_link target_link, void *value,
                                           swco_link self_link) {
    swco *self = swco_thread.current;
    struct destination to = route((struct swco_move){self, target, value, self_link, target_link});
    if (!to.sp) {
        return refuse(SWCO_ERROR_MEMORY);
    }
    if (SWCO_LIKELY(swco_plain_jump_will_do())) {
        return swco_backend_switch(&self->sp, to.sp, value, SWCO_OK);
    }
    return swco_careful_jump(&self->sp, to.sp, value, SWCO_OK, &self->stack->span, to.span);
}

static void start(void *arg) {
    swco *self = swco_thread.current;
    swco_entry entry = self->entry;
    self->saved = NULL;
    swco_tools_arrive(NULL);
    entry(arg);
}

static void finish(void) {
    swco *self = swco_thread.current;
    swco *target = self->link.resumer;
    free(self->saved);
    self->saved = NULL;
    self->stack->occupant = NULL;
    swco_link finished = {.mark = SWCO_MARK_FINISHED};
    /* Cannot fail: see must_reserve. */
    struct destination to = route((struct swco_move){self, target, NULL, finished, target->link});
    swco_tools_depart(NULL, &self->stack->span, to.span);
    swco_backend_switch(&self->sp, to.sp, NULL, SWCO_OK);
}

SWCO_INLINE swco_error check_target(const swco *co) {
    if (!SWCO_LIKELY(co)) {
        return SWCO_ERROR_ARGUMENT;
    }
    if (!SWCO_LIKELY(co->stack->thread_id == swco_thread.id)) {
        return SWCO_ERROR_THREAD;
    }
    if (SWCO_LIKELY(co->link.mark <= SWCO_MARK_NEW)) {
        return SWCO_OK;
    }
    return swco_is_active(co->link) ? SWCO_ERROR_ACTIVE : SWCO_ERROR_FINISHED;
}

/* A new coroutine is never the occupant. */
SWCO_INLINE bool is_ready(const swco *target) {
    return SWCO_LIKELY(target->stack->occupant == target) && SWCO_LIKELY(swco_plain_jump_will_do());
}

SWCO_INLINE bool is_coroutine(const swco *self) {
    return SWCO_LIKELY(self) && SWCO_LIKELY(self->link.resumer != self);
}

swco_result swco_resume(swco *co, void *value) {
    swco_error error = check_target(co);
    if (error) {
        return refuse(error);
    }
    swco *self = swco_thread.current;
    if (!is_ready(co)) {
        return make_move(co, (swco_link){self}, value, self->link);
    }
    co->link.resumer = self;
    swco_thread.current = co;
    return swco_backend_switch(&self->sp, co->sp, value, SWCO_OK);
}

swco_result swco_yield(void *value) {
    swco *self = swco_thread.current;
    if (!is_coroutine(self)) {
        return refuse(SWCO_ERROR_NO_COROUTINE);
    }
    swco *target = self->link.resumer;
    if (!is_ready(target) || !SWCO_LIKELY(self->stack->displaced == 0)) {
        return make_move(target, target->link, value, suspended);
    }
    self->link = suspended;
    swco_thread.current = target;
    return swco_backend_switch(&self->sp, target->sp, value, SWCO_OK);
}

swco_result swco_transfer(swco *co, void *value) {
    swco *self = swco_thread.current;
    swco_error error = is_coroutine(self) ? check_target(co) : SWCO_ERROR_NO_COROUTINE;
    if (error) {
        return refuse(error);
    }
    if (!is_ready(co) || !SWCO_LIKELY(self->stack->displaced == 0)) {
        return make_move(co, self->link, value, suspended);
    }
    co->link = self->link;
    self->link = suspended;
    swco_thread.current = co;
    return swco_backend_switch(&self->sp, co->sp, value, SWCO_OK);
}
