/* Shows from outside what a library copies to and from a shared stack.
 *
 * The live marker lies in a suspended occupant's frame and is changed in place: a needless restore
 * brings the old words back. The dead marker lies far below sp: no copy should ever include it. */
#include "memory.h"
#include "session.h"

enum { DEAD_DISTANCE = 8192 };

static word marker_word(const struct sca_session *session, word id, word slot) {
    return sca_value(session->lane, id, session->actors[id].departure, slot);
}

/* The harness knows the first word. The others tell this marker from one that an earlier schedule
 * left in a pooled stack or buffer. */
static void write_marker(const struct sca_session *session, word id, volatile word *at, word slot) {
    for (word i = 0; i < SCA_MARKER_WORDS; i++) {
        at[i] = marker_word(session, id, slot + i) + i * session->serial;
    }
}

static bool is_on_heap(const struct sca_session *session, word id, volatile word *at, word slot) {
    static word wanted[SCA_MARKER_WORDS]; /* Not on this stack, which may be on the heap. */
    write_marker(session, id, wanted, slot);
    return sca_heap_holds_copy(at, wanted, SCA_MARKER_WORDS);
}

static bool holds_dead_marker(const struct sca_session *session, word id) {
    return *session->actors[id].dead_marker == marker_word(session, id, SCA_SLOT_DEAD);
}

static bool is_on_shared_stack(const struct sca_session *session, word id) {
    return id >= SCA_ROOTS && session->actors[id].shared != SCA_NONE;
}

/* Takes the next actor's dead marker off the stack, so that only a restore can put it back. */
static void wipe_dead_marker(struct sca_session *session) {
    const struct sca_step *step = sca_step_of(session);
    struct sca_actor *next = &session->actors[step->next];
    if (next->dead_marker == NULL) {
        return;
    }
    bool under_live_frames = step->evicted != SCA_NONE &&
                             (uintptr_t)next->dead_marker >= session->actors[step->evicted].sp;
    if (holds_dead_marker(session, step->next) && !under_live_frames) {
        *next->dead_marker = 0;
    }
    next->dead_marker_wiped = !holds_dead_marker(session, step->next);
}

void sca_mark_departure(struct sca_session *session, struct sca_call *call) {
    word id = sca_step_of(session)->actor;
    struct sca_actor *self = &session->actors[id];
    self->live_marker = call->marker;
    write_marker(session, id, self->live_marker, SCA_SLOT_MARKER);
    if (sca_watches(session, SCA_WATCH_DEAD_MARKER)) {
        if (is_on_shared_stack(session, id)) {
            self->dead_marker = (volatile word *)(self->sp - DEAD_DISTANCE) - SCA_MARKER_WORDS;
            write_marker(session, id, self->dead_marker, SCA_SLOT_DEAD);
        }
        wipe_dead_marker(session);
    }
}

static void read_live_markers(struct sca_session *session) {
    const struct sca_step *step = sca_step_of(session);
    struct sca_actor *self = &session->actors[step->next];
    if (self->poked) {
        SCA_OBSERVE(session, SCA_MARKER, self->live_marker[0],
                    is_on_heap(session, step->next, self->live_marker, SCA_SLOT_POKED));
        write_marker(session, step->next, self->live_marker, SCA_SLOT_MARKER);
        self->poked = false;
    }
    if (is_on_shared_stack(session, step->actor) && step->operation != SCA_FINISH &&
        step->evicted != step->actor) {
        struct sca_actor *left = &session->actors[step->actor];
        write_marker(session, step->actor, left->live_marker, SCA_SLOT_POKED);
        left->poked = true;
    }
}

static void read_dead_markers(struct sca_session *session) {
    const struct sca_step *step = sca_step_of(session);
    struct sca_actor *self = &session->actors[step->next];
    if (self->dead_marker_wiped && holds_dead_marker(session, step->next)) {
        SCA_OBSERVE(session, SCA_DEAD_COPY, step->next, true);
    }
    self->dead_marker_wiped = false;
    if (step->evicted != SCA_NONE &&
        is_on_heap(session, step->evicted, session->actors[step->evicted].dead_marker,
                   SCA_SLOT_DEAD)) {
        SCA_OBSERVE(session, SCA_DEAD_COPY, step->evicted, false);
    }
}

void sca_read_markers(struct sca_session *session) {
    if (sca_watches(session, SCA_WATCH_LIVE_MARKER)) {
        read_live_markers(session);
    }
    if (sca_watches(session, SCA_WATCH_DEAD_MARKER)) {
        read_dead_markers(session);
    }
}
