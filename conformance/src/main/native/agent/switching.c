/* Both ends of a switch. A departure copies the live stack aside; an arrival reports what it finds,
 * and ends the schedule unless it is safe to go on. */
#include "adapter.h"
#include "memory.h"
#include "session.h"

#include <string.h>

enum { BASE_FRAME_WORDS = 4 };

void sca_switch(struct sca_session *session) {
    const struct sca_step *step = sca_step_of(session);
    struct sca_call call;
    word next = (word)session->actors[step->next].handle;
    if (sca_has_contexts()) {
        call.function = (word)sc_context_switch;
        call.arguments[0] = (word)session->actors[step->actor].handle;
        call.arguments[1] = next;
    } else {
        call.function = step->operation == SCA_RESUME  ? (word)sc_resume
                        : step->operation == SCA_YIELD ? (word)sc_yield
                                                       : (word)sc_transfer;
        call.arguments[0] = step->operation == SCA_YIELD ? SCA_JUNK_UNWRITTEN : next;
        call.arguments[1] = SCA_JUNK_UNWRITTEN;
    }
    call.token = sca_value(session->salt, step->actor, session->step, SCA_SLOT_TOKEN);
    for (word i = 0; i < SCA_REGISTERS; i++) {
        call.registers[i] =
            sca_value(session->salt, step->actor, session->step, SCA_SLOT_REGISTER + i);
    }
    if (sca_watches(session, SCA_WATCH_FRAME_LINKS)) {
        /* A library may link a coroutine's frames to its resumer's; then the chain ends here. */
        call.registers[SCA_FRAME_REGISTER] = 0;
    }
    sca_walk_stack(session);
    sca_probe_switch(&call);
}

void sca_departing(struct sca_call *call, word sp) {
    struct sca_session *session = sca_session();
    struct sca_actor *self = &session->actors[sca_step_of(session)->actor];
    self->sp = sp;
    self->departure = session->step;
    self->departures++;
    sca_mark_departure(session, call);
    size_t live = self->top - sp;
    if (live > self->shadow_capacity) {
        self->shadow = __libc_realloc(self->shadow, live);
        self->shadow_capacity = live;
    }
    if (self->shadow == NULL) {
        sca_end(SCA_OUT_OF_MEMORY);
    }
    memcpy(self->shadow, (const void *)sp, live);
    SCA_OBSERVE(session, SCA_DEPARTED, sp, self->top);
    sca_start_stepping(session);
}

static void report_arrival(const struct sca_session *session, const struct sca_snapshot *snapshot,
                           bool entry) {
    struct {
        word entry, control, thread_fixed[SCA_FIXED_REGISTERS];
        struct sca_snapshot snapshot;
    } arrival = {entry, sca_arch_control(), {0}, *snapshot};
    memcpy(arrival.thread_fixed, session->threads[session->thread].fixed,
           sizeof arrival.thread_fixed);
    sca_record(SCA_ARRIVED, session->lane, session->step, (const word *)&arrival,
               sizeof arrival / sizeof(word));
    sca_report_stepping(session);
    if (sca_step_of(session)->operation > SCA_FINISH) {
        sca_end(SCA_STOPPED);
    }
}

static void compare_with_shadow(const struct sca_session *session, const struct sca_actor *self) {
    const word *stack = (const word *)self->sp;
    size_t words = (self->top - self->sp) / sizeof(word);
    size_t first = 0;
    while (first < words && stack[first] == self->shadow[first]) {
        first++;
    }
    size_t changed = 0;
    for (size_t i = first; i < words; i++) {
        changed += stack[i] != self->shadow[i];
    }
    if (changed > 0) {
        SCA_OBSERVE(session, SCA_CHANGED, first * sizeof(word), self->shadow[first], stack[first],
                    changed * sizeof(word));
        sca_end(SCA_STOPPED);
    }
}

void sca_arrived(const struct sca_snapshot *snapshot) {
    struct sca_session *session = sca_session();
    report_arrival(session, snapshot, false);
    const struct sca_actor *self = &session->actors[sca_step_of(session)->next];
    if (snapshot->sp != self->sp) {
        sca_end(SCA_STOPPED);
    }
    sca_read_markers(session);
    compare_with_shadow(session, self);
}

void sca_entered(const struct sca_snapshot *snapshot) {
    struct sca_session *session = sca_session();
    report_arrival(session, snapshot, true);
    word id = sca_step_of(session)->next;
    struct sca_actor *self = &session->actors[id];
    if (self->top != 0) {
        sca_end(SCA_STOPPED);
    }
    self->top = snapshot->sp & ~(word)(sizeof(word) - 1);
    if (sca_watches(session, SCA_WATCH_BOUNDS)) {
        /* A library may have put off allocating the stack until now. */
        sca_note_stack_block((word)snapshot);
        sca_note_stack_mapping((word)snapshot);
    }
    sca_read_markers(session);
    /* Unlike the frames under a switch, these words must last for the coroutine's whole life. */
    word base[BASE_FRAME_WORDS];
    for (word i = 0; i < BASE_FRAME_WORDS; i++) {
        base[i] = sca_value(session->salt, id, session->step, SCA_SLOT_FRAME + i);
    }
    __asm__ volatile("" : : "r"(base) : "memory");
    sca_interpret(session, id);
    sca_start_stepping(session);
}
