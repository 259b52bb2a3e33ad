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

static struct swco_side side_of(swco *co) {
    return (struct swco_side){&co->sp, &co->stack->span, swco_extras_of(co)};
}

static SWCO_NOINLINE swco_result jump_with_care(swco *to, void *value, swco *from, swco_error error,
                                                bool is_last) {
    return swco_careful_jump(side_of(to), side_of(from), (swco_result){value, error}, is_last);
}

SWCO_INLINE swco_result jump(swco *to, void *value, swco *from, swco_error error, bool is_last) {
    if (swco_plain_jump_will_do(&swco_thread)) {
        return swco_backend_switch(&to->sp, value, &from->sp, error);
    }
    return jump_with_care(to, value, from, error, is_last);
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
        jump(swco_thread.current, moved ? move->value : NULL, &pool->relay.co,
             moved ? SWCO_OK : SWCO_ERROR_MEMORY, false);
    }
}

/* Says where to switch to: the target, made ready, or else the relay. NULL if memory is short. */
SWCO_INLINE swco *route(struct swco_move move) {
    if (move.self->stack != move.target->stack && !must_reserve(&move)) {
        return prepare(&move) ? move.target : NULL;
    }
    swco_shared *pool = move.self->stack->pool;
    const struct swco_span *span = &pool->relay_stack.span;
    if (!pool->relay.co.sp) {
        pool->relay.co.sp = swco_backend_make(span->low, span->size, relay, pool, abort);
    }
    pool->relayed = move;
    return &pool->relay.co;
}

SWCO_NOINLINE swco_result swco_move(swco *target, void *value, swco_link target_link,
                                    swco_link self_link) {
    swco *self = swco_thread.current;
    swco *to = route((struct swco_move){self, target, value, self_link, target_link});
    if (!to) {
        return swco_refuse(SWCO_ERROR_MEMORY);
    }
    return jump(to, value, self, SWCO_OK, false);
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
    swco *to = route((struct swco_move){self, target, NULL, finished, target->link});
    jump(to, NULL, self, SWCO_OK, true); // NOLINT(clang-analyzer-core.NullDereference)
}
