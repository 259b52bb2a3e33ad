/* Both ends of a switch. A departure copies the live stack aside; an arrival reports what it finds,
 * and ends the schedule unless it is safe to go on. */
#include "adapter.h"
#include "memory.h"
#include "session.h"

#include <errno.h>
#include <string.h>

enum { BASE_FRAME_WORDS = 4, ERRNO_OF_FIRST_STEP = 1000 };

void sca_switch(struct sca_session *session) {
    const struct sca_step *step = sca_step_of(session);
    const struct sca_target *target = &session->plan->target;
    struct sca_call call;
    word next = (uintptr_t)session->actors[step->next].handle;
    if (sca_has_contexts()) {
        call.function = (uintptr_t)sc_context_switch;
        call.arguments[0] = (uintptr_t)session->actors[step->actor].handle;
        call.arguments[1] = next;
    } else {
        call.function = step->operation == SCA_RESUME  ? (uintptr_t)sc_resume
                        : step->operation == SCA_YIELD ? (uintptr_t)sc_yield
                                                       : (uintptr_t)sc_transfer;
        call.arguments[0] = step->operation == SCA_YIELD ? SCA_JUNK_UNWRITTEN : next;
        call.arguments[1] = SCA_JUNK_UNWRITTEN;
    }
    call.token = sca_value(session->lane, step->actor, session->step, SCA_SLOT_TOKEN);
    for (word i = 0; i < target->slots; i++) {
        call.registers[i] =
            sca_value(session->lane, step->actor, session->step, SCA_SLOT_REGISTER + i);
    }
    if (sca_watches(session, SCA_WATCH_FRAME_LINKS) && target->frame_slot != SCA_NONE) {
        /* A library may link a coroutine's frames to its resumer's; then the chain ends here. */
        call.registers[target->frame_slot] = 0;
    }
    sca_walk_stack(session);
    sca_set_errno(session, ERRNO_OF_FIRST_STEP + (int)session->step);
    word lazy = sca_value(session->lane, step->actor, session->step, SCA_SLOT_LAZY_SAVE);
    bool unsaved =
        sca_watches(session, SCA_WATCH_LAZY_SAVE) && sca_arch_leave_unsaved(step->actor, lazy);
    session->has_unsaved_state = unsaved;
    sca_probe_switch(&call);
    if (unsaved) {
        SCA_OBSERVE(session, SCA_COMPARED, SCA_STATE_LAZY_SAVE, lazy,
                    sca_arch_take_back_unsaved(step->actor));
    }
}

/* The callee may write in the area just above sp. */
static uintptr_t lowest_kept(const struct sca_session *session, const struct sca_actor *self) {
    return self->sp + session->plan->target.caller_area;
}

void sca_departing(struct sca_call *call, uintptr_t sp) {
    struct sca_session *session = sca_session();
    struct sca_actor *self = &session->actors[sca_step_of(session)->actor];
    self->sp = sp;
    self->departure = session->step;
    self->departures++;
    sca_mark_departure(session, call);
    uintptr_t low = lowest_kept(session, self);
    size_t live = self->top - low;
    if (live == 0 || live > SCA_MEMORY_LIMIT_BYTES) {
        sca_end(SCA_OUT_OF_MEMORY); /* The subject runs this actor on some other stack. */
    }
    if (live > self->shadow_capacity) {
        self->shadow = __libc_realloc(self->shadow, live);
        self->shadow_capacity = live;
    }
    if (self->shadow == NULL) {
        sca_fail("allocate a copy of a stack", ENOMEM);
    }
    if (__asan_unpoison_memory_region == NULL) {
        memcpy(self->shadow, (const void *)low, live);
    } else {
        /* AddressSanitizer's memcpy would object to the red zones between the locals. */
        for (size_t i = 0; i < live / sizeof(uintptr_t); i++) {
            self->shadow[i] = ((const volatile uintptr_t *)low)[i];
        }
    }
    SCA_OBSERVE(session, SCA_DEPARTED, sp, self->top);
    sca_start_stepping(session);
}

static void report_arrival(const struct sca_session *session, struct sca_arrival *arrival,
                           size_t slots) {
    arrival->control = sca_arch_control();
    memcpy(arrival->thread_fixed, session->threads[session->thread].fixed,
           sizeof arrival->thread_fixed);
    sca_record(SCA_ARRIVED, session->lane, session->step, (const word *)arrival,
               offsetof(struct sca_arrival, registers) / sizeof(word) + slots);
    sca_report_stepping(session);
    if (sca_step_of(session)->operation > SCA_FINISH) {
        sca_end(SCA_STOPPED);
    }
}

static void compare_with_shadow(const struct sca_session *session, const struct sca_actor *self) {
    const uintptr_t *stack = (const uintptr_t *)lowest_kept(session, self);
    size_t words = (self->top - (uintptr_t)stack) / sizeof *stack;
    size_t first = 0;
    while (first < words && stack[first] == self->shadow[first]) {
        first++;
    }
    size_t changed = 0;
    for (size_t i = first; i < words; i++) {
        changed += stack[i] != self->shadow[i];
    }
    if (changed > 0) {
        SCA_OBSERVE(session, SCA_CHANGED, (uintptr_t)&stack[first] - self->sp, self->shadow[first],
                    stack[first], changed * sizeof *stack);
        sca_end(SCA_STOPPED);
    }
}

SCA_NOINLINE static void arrive(const word *registers, uintptr_t sp, const word *fixed) {
    struct sca_session *session = sca_session();
    struct sca_arrival arrival = {.sp = sp, .fixed = {fixed[0], fixed[1], fixed[2]}};
    memcpy(arrival.registers, registers, session->plan->target.slots * sizeof(word));
    report_arrival(session, &arrival, session->plan->target.slots);
    const struct sca_actor *self = &session->actors[sca_step_of(session)->next];
    if (sp != self->sp) {
        sca_end(SCA_STOPPED);
    }
    sca_read_markers(session);
    compare_with_shadow(session, self);
}

/* Other C code may rely on the fixed registers, so they are taken first. */
void sca_arrived(const word *registers, uintptr_t sp) {
    word fixed[SCA_FIXED_REGISTERS];
    sca_arch_take_fixed(fixed);
    arrive(registers, sp, fixed);
}

SCA_NOINLINE static void report_entry(uintptr_t argument, uintptr_t sp, uintptr_t entry_offset,
                                      const word *fixed) {
    struct sca_arrival arrival = {
        true, 0, sp, argument, entry_offset, {fixed[0], fixed[1], fixed[2]}, {0}, {0}};
    report_arrival(sca_session(), &arrival, 0);
}

SCA_NOINLINE static void run_coroutine(uintptr_t sp) {
    struct sca_session *session = sca_session();
    word id = sca_step_of(session)->next;
    struct sca_actor *self = &session->actors[id];
    if (self->top != 0) {
        sca_end(SCA_STOPPED);
    }
    self->top = sp & ~(sizeof sp - 1);
    if (session->has_unsaved_state) {
        sca_arch_commit_unsaved();
    }
    if (sca_watches(session, SCA_WATCH_BOUNDS)) {
        /* A library may have put off allocating the stack until now. */
        sca_note_stack_block(sp - 1);
        sca_note_stack_mapping(sp - 1);
    }
    sca_read_markers(session);
    /* Unlike the frames under a switch, these words must last for the coroutine's whole life. */
    word base[BASE_FRAME_WORDS];
    for (word i = 0; i < BASE_FRAME_WORDS; i++) {
        base[i] = sca_value(session->lane, id, session->step, SCA_SLOT_BASE + i);
    }
    __asm__ volatile("" : : "r"(base) : "memory");
    session->interpret(session, id);
    sca_start_stepping(session);
}

void sca_entered(uintptr_t argument, uintptr_t sp, uintptr_t entry_offset) {
    word fixed[SCA_FIXED_REGISTERS];
    sca_arch_take_fixed(fixed);
    report_entry(argument, sp, entry_offset, fixed);
    run_coroutine(sp);
}
