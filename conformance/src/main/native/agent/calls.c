/* Follows the calls inside a stepped switch. A library that loses sp, or a register which its own
 * code keeps across the switch, may crash or hide it before any probe can look. */
#include "session.h"

#include <unwind.h>

/* Arm's unwinder lacks it. */
__attribute__((weak)) void *_Unwind_FindEnclosingFunction(void *pc);

enum { MOST_CALLS = 256, MOST_PLACES = 32, LONGEST_INSTRUCTION = 15, LARGEST_SHIFT = 256 };

/* What must hold when a call returns. */
static struct call {
    uintptr_t function, pc, sp;
    word caller, step;
    uintptr_t registers[MOST_PLACES];
} calls[MOST_CALLS];
static size_t call_count;
static uintptr_t previous_pc, previous_return;

static bool is_saved(const struct sca_session *session, unsigned place) {
    return (session->plan->target.integer_places >> place & 1) != 0;
}

static void compare(const struct sca_session *session, const struct call *call,
                    const uintptr_t *now) {
    word changed = 0;
    for (unsigned i = 0; i < MOST_PLACES; i++) {
        changed |= (word)(is_saved(session, i) && call->registers[i] != now[i]) << i;
    }
    if (changed != 0) {
        int first = __builtin_ctzll(changed);
        SCA_OBSERVE(session, SCA_CLOBBERED, call->function, changed, call->registers[first],
                    now[first]);
    }
}

/* Assembly may have a convention of its own for a call within one function. */
static bool leaves_its_function(const struct call *call) {
    if (_Unwind_FindEnclosingFunction == NULL) {
        return true;
    }
    void *caller = _Unwind_FindEnclosingFunction((void *)call->pc);
    return caller != NULL && caller != _Unwind_FindEnclosingFunction((void *)(call->function + 1));
}

static void follow_return(const struct sca_session *session, const ucontext_t *context) {
    word next = sca_step_of(session)->next;
    const struct call *shifted = NULL;
    bool returned = false;
    for (struct call *call = calls; call < calls + MOST_CALLS; call++) {
        if (call->pc != sca_arch_pc(context)) {
            continue;
        }
        bool spans_switch = call->caller == next && call->step == session->actors[next].departure;
        if (call->sp == sca_arch_sp(context)) {
            if (spans_switch) {
                compare(session, call, sca_arch_registers(context));
            }
            call->pc = 0;
            returned = true;
        } else if (spans_switch) {
            shifted = call;
        }
    }
    if (shifted != NULL && !returned) {
        intptr_t shift = (intptr_t)(sca_arch_sp(context) - shifted->sp);
        if (shift >= -LARGEST_SHIFT && shift <= LARGEST_SHIFT && leaves_its_function(shifted)) {
            SCA_OBSERVE(session, SCA_SHIFTED, shifted->function, (word)(int64_t)shift);
        }
    }
}

struct reading {
    const ucontext_t *context;
    uintptr_t returns_to;
};

static void read_return_address(void *data) {
    struct reading *reading = data;
    reading->returns_to = sca_arch_return_address(reading->context);
}

void sca_follow_calls(const struct sca_session *session, const ucontext_t *context) {
    follow_return(session, context);
    struct reading reading = {context, previous_return};
    uintptr_t fault = 0;
    /* A return address may lie at sp, but the sp of an empty stack points past its mapping. */
    sca_runs_without_fault(read_return_address, &reading, &fault);
    uintptr_t returns_to = reading.returns_to;
    /* Just after a call, the return address is new and lies right behind the last instruction. */
    if (returns_to != previous_return && returns_to - previous_pc - 1 < LONGEST_INSTRUCTION) {
        struct call *call = &calls[call_count++ % MOST_CALLS];
        *call = (struct call){
            sca_arch_pc(context),        returns_to,    sca_arch_sp(context) + SCA_RETURN_POPS,
            sca_step_of(session)->actor, session->step, {0}};
        for (unsigned i = 0; i < MOST_PLACES; i++) {
            call->registers[i] = is_saved(session, i) ? sca_arch_registers(context)[i] : 0;
        }
    }
    previous_pc = sca_arch_pc(context);
    previous_return = returns_to;
}
