/* Resume, yield and transfer: short paths for the usual cases, and a move for the rest.
 *
 * Every path ends in a tail call. A C frame that returned after the switch would cost a
 * mispredicted return, which takes as long as the switch itself. */
#include "move.h"
#include "saved.h"

/* Each short path then fits one cache line or little more. */
#define LINE_ALIGNED __attribute__((aligned(SWCO_CACHE_LINE)))

SWCO_INLINE swco_link suspended(void) {
    return (swco_link){.mark = swco_thread.id};
}

static SWCO_NOINLINE swco_result check_and_move(swco *co, void *value, swco_link target_link,
                                                swco_link self_link) {
    if (!co) {
        return swco_refuse(SWCO_ERROR_ARGUMENT);
    }
    if (co->stack->thread_id != swco_thread.id) {
        return swco_refuse(SWCO_ERROR_THREAD);
    }
    if (swco_is_active(co->link)) {
        return swco_refuse(SWCO_ERROR_ACTIVE);
    }
    if (co->link.mark == SWCO_MARK_FINISHED) {
        return swco_refuse(SWCO_ERROR_FINISHED);
    }
    return swco_move(co, value, target_link, self_link);
}

/* The steady state of a shared stack: `co` takes the place of a suspended coroutine that has a
 * buffer already. */
SWCO_INLINE bool can_simply_swap(const swco *co) {
    if (!SWCO_LIKELY(co && co->link.mark == SWCO_MARK_EVICTED && !co->stack->watched)) {
        return false;
    }
    const swco *occupant = co->stack->occupant;
    return swco_is_ready(&swco_thread, occupant) &&
           SWCO_LIKELY(swco_saved_suits(occupant->saved, swco_live_size(occupant)));
}

static LINE_ALIGNED SWCO_NOINLINE swco_result resume_unready(swco *co, void *value) {
    swco *self = swco_thread.current;
    if (!can_simply_swap(co) || !swco_plain_jump_will_do(&swco_thread)) {
        return check_and_move(co, value, (swco_link){self}, self->link);
    }
    swco *occupant = co->stack->occupant;
    swco_copy_out(occupant);
    occupant->link.mark = SWCO_MARK_EVICTED;
    co->stack->occupant = co;
    swco_copy_in(co);
    swco_note_resume(&swco_thread, self, co);
    return swco_backend_switch(&co->sp, value, &self->sp, SWCO_OK);
}

LINE_ALIGNED swco_result swco_resume(swco *co, void *value) {
    if (!swco_is_ready(&swco_thread, co) || !swco_plain_jump_will_do(&swco_thread)) {
        return resume_unready(co, value);
    }
    swco *self = swco_thread.current;
    swco_note_resume(&swco_thread, self, co);
    return swco_backend_switch(&co->sp, value, &self->sp, SWCO_OK);
}

LINE_ALIGNED swco_result swco_yield(void *value) {
    swco *self = swco_thread.current;
    swco *target = self->link.resumer;
    if (!SWCO_LIKELY(target)) {
        return swco_refuse(SWCO_ERROR_NO_COROUTINE);
    }
    if (!swco_can_simply_suspend(&swco_thread)) {
        return swco_move(target, value, target->link, suspended());
    }
    swco_note_yield(&swco_thread, self, target);
    return swco_backend_switch(&target->sp, value, &self->sp, SWCO_OK);
}

LINE_ALIGNED swco_result swco_transfer(swco *co, void *value) {
    swco *self = swco_thread.current;
    if (!SWCO_LIKELY(self->link.resumer)) {
        return swco_refuse(SWCO_ERROR_NO_COROUTINE);
    }
    if (!swco_is_ready(&swco_thread, co) || !swco_can_simply_suspend(&swco_thread)) {
        return check_and_move(co, value, self->link, suspended());
    }
    co->link = self->link;
    self->link = suspended();
    swco_thread.current = co;
    return swco_backend_switch(&co->sp, value, &self->sp, SWCO_OK);
}
