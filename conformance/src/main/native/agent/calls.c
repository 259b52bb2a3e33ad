/* Follows the calls inside a stepped switch. A library that loses a register which its own code
 * keeps across the switch crashes before any probe can look; this tells which register it was. */
#include "session.h"

enum { MOST_CALLS = 256, LONGEST_INSTRUCTION = 15 };

static struct call {
    word function, caller, step;
    struct sca_promise promise;
} calls[MOST_CALLS];
static size_t call_count;
static word previous_pc, previous_return;

static void compare(const struct sca_session *session, const struct call *call,
                    const struct sca_promise *now) {
    word changed = 0;
    for (size_t i = 0; i < SCA_INTEGERS; i++) {
        changed |= (word)(call->promise.integers[i] != now->integers[i]) << i;
    }
    if (changed != 0) {
        int first = __builtin_ctzl(changed);
        SCA_OBSERVE(session, SCA_CLOBBERED, call->function, changed, call->promise.integers[first],
                    now->integers[first]);
    }
}

void sca_follow_calls(const struct sca_session *session, const ucontext_t *context) {
    const struct sca_step *step = sca_step_of(session);
    word pc = sca_arch_pc(context);
    struct sca_promise now = sca_arch_promise(context);
    for (struct call *call = calls; call < calls + MOST_CALLS; call++) {
        if (call->promise.pc == pc && call->promise.sp == sca_arch_sp(context)) {
            if (call->caller == step->next && call->step == session->actors[step->next].departure) {
                compare(session, call, &now);
            }
            *call = (struct call){0};
        }
    }
    /* Just after a call, the return address is new and lies right behind the last instruction. */
    if (now.pc != previous_return && now.pc - previous_pc - 1 < LONGEST_INSTRUCTION) {
        calls[call_count++ % MOST_CALLS] = (struct call){pc, step->actor, session->step, now};
    }
    previous_pc = pc;
    previous_return = now.pc;
}
