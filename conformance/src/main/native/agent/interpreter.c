/* The loop that every actor runs: whoever has control takes the next step. */
#include "../workload/workload.h"
#include "memory.h"
#include "session.h"

/* Present only in a program that was built for the C++ exceptions check. */
#pragma weak sca_switch_amid_exceptions
/* Present only under AddressSanitizer. */
#pragma weak sca_switch_amid_poison

static void switch_away(void *session) {
    if (sca_watches(session, SCA_WATCH_WORKLOAD)) {
        sca_workload_switch(session);
    } else {
        sca_switch(session);
    }
}

static void switch_sanitized(struct sca_session *session) {
    word seen[2] = {0};
    sca_switch_amid_poison(1 + session->step % 64, switch_away, session, seen);
    SCA_OBSERVE(session, SCA_COMPARED, SCA_STATE_SANITIZER_STACK, seen[0], seen[1]);
}

static void switch_from_site(struct sca_session *session) {
    const struct sca_step *step = sca_step_of(session);
    if (!sca_watches(session, SCA_WATCH_EXCEPTIONS)) {
        if (sca_switch_amid_poison != NULL) {
            switch_sanitized(session);
        } else {
            switch_away(session);
        }
        return;
    }
    word seen[3] = {0};
    word thrown = sca_value(session->lane, step->actor, session->step, SCA_SLOT_EXCEPTION);
    sca_switch_amid_exceptions(step->site, thrown, switch_away, session, seen);
    SCA_OBSERVE(session, SCA_CAUGHT, seen[0], seen[1], seen[2]);
}

/* Puts the step's frames under the switch, each word with a value of its own. */
SCA_NOINLINE static void descend(struct sca_session *session, word level) {
    const struct sca_step *step = sca_step_of(session);
    size_t words = (step->size + sizeof(uintptr_t) - 1) / sizeof(uintptr_t);
    uint32_t lane = session->lane, actor = step->actor, now = session->step;
    uintptr_t frame[words];
    for (size_t i = 0; i < words; i++) {
        frame[i] = sca_value(lane, actor, now, SCA_SLOT_FRAME + level * words + i);
    }
    __asm__ volatile("" : : "r"(frame) : "memory");
    if (level + 1 < step->detail) {
        descend(session, level + 1);
    } else {
        switch_from_site(session);
    }
    __asm__ volatile("" : : "r"(frame) : "memory");
}

static void check_memory(const struct sca_session *session, size_t reach) {
    if (sca_watches(session, SCA_WATCH_MEMORY) || sca_watches(session, SCA_WATCH_BOUNDS)) {
        sca_check_heap(reach);
        sca_check_mappings(reach);
    }
}

/* Observes what the last step left. Returns whether there is another. */
static bool goes_on(struct sca_session *session, word self) {
    check_memory(session, SCA_FENCE_BYTES);
    sca_observe_process(session, self);
    return session->step + 1 != session->plan->step_count;
}

void sca_interpret(struct sca_session *session, word self) {
    while (goes_on(session, self)) {
        session->step++;
        const struct sca_step *step = sca_step_of(session);
        if (session->lane != 0 && step->operation <= SCA_FINISH) {
            sca_await_interruption(session->lane);
        }
        if (sca_arch_control() != step->control) {
            sca_arch_set_control(step->control);
        }
        sca_begin_step(session->step);
        if (step->actor != self) {
            sca_end(SCA_STOPPED);
        }
        switch ((enum sca_operation)step->operation) {
        case SCA_FINISH:
            if (!sca_has_contexts()) {
                return;
            }
            __attribute__((fallthrough));
        case SCA_RESUME:
        case SCA_YIELD:
        case SCA_TRANSFER:
            descend(session, 0);
            break;
        case SCA_CREATE:
            sca_create_actor(session);
            if (sca_watches(session, SCA_WATCH_BOUNDS)) {
                check_memory(session, SCA_WIDE_FENCE_BYTES);
            }
            break;
        case SCA_DESTROY:
            sca_destroy_actor(session);
            break;
        case SCA_FILL:
        case SCA_OVERFLOW:
            sca_find_stack_limit(session);
            break;
        case SCA_HAND_OVER:
            sca_hand_over(session);
            break;
        case SCA_RETIRE:
            return;
        case SCA_OPEN_STACK:
            sca_open_stack(session);
            break;
        case SCA_CLOSE_STACK:
            sca_close_stack(session);
            break;
        }
    }
}
