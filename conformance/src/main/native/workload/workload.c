/* A switch as ordinary C makes it, with more integers and doubles live than there are registers.
 * It is compiled with the subject's flags, so link-time optimisation can inline the subject here.
 */
#include "adapter.h"
#include "session.h"

#include <string.h>

#define EIGHT(apply, n)                                                                            \
    apply(n##0) apply(n##1) apply(n##2) apply(n##3) apply(n##4) apply(n##5) apply(n##6) apply(n##7)
/* The numbers are octal, which lets them be pasted into names as well. */
#define EACH_LOCAL(apply) EIGHT(apply, 00) EIGHT(apply, 01) EIGHT(apply, 02)
enum { LOCALS = 24 };

static volatile word integers[LOCALS];
static volatile double doubles[LOCALS];
static volatile double one = 1;
_Thread_local word sca_latest_departure;
word *volatile sca_latest_departure_address;

static word local_value(const struct sca_session *session, word actor, word step, word index) {
    word value = sca_value(session->salt, actor, step, SCA_SLOT_LOCAL + index);
    return index < LOCALS ? value : (value >> 12) | UINT64_C(0x3ff0000000000000);
}

/* Returns the thread-local as it is read after the switch. */
__attribute__((noinline, flatten)) static word carry_locals(word operation, void *from, void *to,
                                                            word departure) {
#define LOAD(n)                                                                                    \
    word integer##n = integers[n];                                                                 \
    double real##n = doubles[n];
    EACH_LOCAL(LOAD)
    sca_latest_departure = departure;
    if (sc_context_switch != NULL) {
        sc_context_switch(from, to);
    } else if (operation == SCA_RESUME) {
        sc_resume(to);
    } else if (operation == SCA_YIELD) {
        sc_yield();
    } else {
        sc_transfer(to);
    }
    word latest = sca_latest_departure;
#define STORE(n)                                                                                   \
    integers[n] = integer##n;                                                                      \
    doubles[n] = real##n * one;
    EACH_LOCAL(STORE)
    return latest;
}

SCA_NOINLINE static void report_locals(word latest_departure) {
    struct sca_session *session = sca_session();
    word next = sca_step_of(session)->next;
    word seen[1 + 2 * LOCALS] = {latest_departure};
    bool intact = true;
    for (word i = 0; i < LOCALS; i++) {
        double real = doubles[i];
        seen[1 + i] = integers[i];
        memcpy(&seen[1 + LOCALS + i], &real, sizeof real);
    }
    for (word i = 0; i + 1 < SCA_COUNT(seen); i++) {
        intact &= seen[1 + i] == local_value(session, next, session->actors[next].departure, i);
    }
    sca_record(SCA_COMPUTED, session->lane, session->step, seen, SCA_COUNT(seen));
    if (!intact) {
        sca_end(SCA_STOPPED);
    }
}

void sca_workload_switch(struct sca_session *session) {
    const struct sca_step *step = sca_step_of(session);
    struct sca_actor *self = &session->actors[step->actor];
    self->departure = session->step;
    sca_latest_departure_address = &sca_latest_departure; /* Others may write it, then. */
    for (word i = 0; i < LOCALS; i++) {
        word bits = local_value(session, step->actor, session->step, LOCALS + i);
        double real = 0;
        memcpy(&real, &bits, sizeof real);
        doubles[i] = real;
        integers[i] = local_value(session, step->actor, session->step, i);
    }
    report_locals(
        carry_locals(step->operation, self->handle, session->actors[step->next].handle,
                     sca_value(session->salt, step->actor, session->step, SCA_SLOT_THREAD_LOCAL)));
}
