#include "move.h"

#include <stdlib.h>

#include "jump.h"
#include "saved.h"
#include "shared.h"
#include "tools.h"

static void start(void *arg);
static void finish(void);

SWCO_NOINLINE swco_result swco_refuse(swco_error error) {
    return (swco_result){NULL, error};
}

static void evict(swco *occupant) {
    if (swco_is_active(occupant->link)) {
        swco_thread.displaced++;
    } else {
        occupant->link.mark = SWCO_MARK_EVICTED;
    }
    if (occupant->stack->watched) {
        swco_tools_expose(swco_backend_lowest_live(occupant->sp), swco_live_size(occupant));
    }
    swco_copy_out(occupant);
}

static void install(swco *co, swco_link link_before) {
    struct swco_stack *stack = co->stack;
    if (stack->watched) {
        swco_tools_wipe(stack->span);
    }
    stack->occupant = co;
    if (link_before.mark == SWCO_MARK_NEW) {
        co->sp = swco_backend_make(stack->span.low, stack->span.size, start, co->arg, finish);
    } else {
        swco_thread.displaced -= swco_is_active(link_before);
        swco_copy_in(co);
    }
}

/* Does all of a move but the switch, or nothing if memory is short. Must not run on the target's
 * stack. */
SWCO_INLINE bool prepare(const struct swco_move *move) {
    swco *target = move->target;
    swco *occupant = target->stack->occupant;
    bool evicts = occupant && occupant != target;
    if (evicts && !swco_saved_reserve(occupant)) {
        return false;
    }
    swco_link link_before = target->link;
    move->self->link = move->self_link;
    target->link = move->target_link;
    swco_thread.current = target;
    if (evicts) {
        evict(occupant);
    }
    if (occupant != target) {
        install(target, link_before);
    }
    return true;
}

/* A finishing coroutine has nobody to report a failure to, yet may have to evict someone to bring
 * its resumer back. So whoever suspends in what may be a waiting coroutine's place reserves its
 * buffer then. */
SWCO_INLINE bool must_reserve(const struct swco_move *move) {
    return swco_thread.displaced != 0 && move->self->stack->pool &&
           move->self_link.mark == swco_thread.id;
}

static void relay(void *arg) {
    swco_shared *pool = arg;
    const struct swco_move *move = &pool->relayed;
    swco_tools_arrive(NULL);
    for (;;) {
        bool moved = (!must_reserve(move) || swco_saved_reserve(move->self)) && prepare(move);
        swco *next = swco_thread.current;
        void *value = moved ? move->value : NULL;
        swco_error error = moved ? SWCO_OK : SWCO_ERROR_MEMORY;
        if (SWCO_LIKELY(swco_plain_jump_will_do())) {
            swco_backend_switch(&next->sp, value, &pool->relay_sp, error);
        } else {
            swco_careful_jump(&next->sp, value, &pool->relay_sp, error, &next->stack->span,
                              &pool->relay_stack.span);
        }
    }
}

struct destination {
    void *const *sp; /* NULL if memory is short */
    const struct swco_span *span;
};

/* Says where to switch to: the target, made ready, or else the relay. */
SWCO_INLINE struct destination route(struct swco_move move) {
    if (move.self->stack != move.target->stack && !must_reserve(&move)) {
        return (struct destination){prepare(&move) ? &move.target->sp : NULL,
                                    &move.target->stack->span};
    }
    swco_shared *pool = move.self->stack->pool;
    const struct swco_span *span = &pool->relay_stack.span;
    if (!pool->relay_sp) {
        pool->relay_sp = swco_backend_make(span->low, span->size, relay, pool, abort);
    }
    pool->relayed = move;
    return (struct destination){&pool->relay_sp, span};
}

SWCO_NOINLINE swco_result swco_move(swco *target, void *value, swco_link target_link,
                                    swco_link self_link) {
    swco *self = swco_thread.current;
    struct destination to = route((struct swco_move){self, target, value, self_link, target_link});
    if (!to.sp) {
        return swco_refuse(SWCO_ERROR_MEMORY);
    }
    if (SWCO_LIKELY(swco_plain_jump_will_do())) {
        return swco_backend_switch(to.sp, value, &self->sp, SWCO_OK);
    }
    return swco_careful_jump(to.sp, value, &self->sp, SWCO_OK, to.span, &self->stack->span);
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
    swco_backend_switch(to.sp, NULL, &self->sp, SWCO_OK);
}
