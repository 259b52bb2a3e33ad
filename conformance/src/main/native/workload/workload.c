/* A switch as ordinary C makes it, from callers that keep every register and their own stack full.
 * It is compiled with the subject's flags, so link-time optimisation can inline the subject here.
 */
#include "workload.h"
#include "adapter.h"
#include "session.h"

#include <string.h>

#define EIGHT(apply, n)                                                                            \
    apply(n##0) apply(n##1) apply(n##2) apply(n##3) apply(n##4) apply(n##5) apply(n##6) apply(n##7)
/* The numbers are octal, which lets them be pasted into names as well. */
#define EACH_LOCAL(apply) EIGHT(apply, 00) EIGHT(apply, 01) EIGHT(apply, 02) EIGHT(apply, 03)

static volatile word integers[SCA_LOCALS];
static volatile double doubles[SCA_LOCALS];
static volatile double one = 1;
/* Each holds the bits of a double and an integer, for the callers that keep both together. */
typedef word pair __attribute__((vector_size(2 * sizeof(word))));
static volatile pair pairs[SCA_LOCALS], no_bits;
_Thread_local word sca_latest_departure;
word *volatile sca_latest_departure_address;

static word local_value(const struct sca_session *session, word actor, word step, word index) {
    word value = sca_value(session->lane, actor, step, SCA_SLOT_LOCAL + index);
    return index < SCA_LOCALS ? value : (value >> 12) | SCA_EXPONENT_OF_ONE;
}

#define LOAD_SCALARS(n)                                                                            \
    word integer##n = integers[n];                                                                 \
    double real##n = doubles[n];
#define STORE_SCALARS(n)                                                                           \
    integers[n] = integer##n;                                                                      \
    doubles[n] = real##n * one;
#define LOAD_VECTOR(n) pair both##n = pairs[n] ^ no_bits;
#define STORE_VECTOR(n) pairs[n] = both##n ^ no_bits;
#define LOAD_ARRAY                                                                                 \
    volatile pair array[SCA_LOCALS];                                                               \
    copy_pairs(array, pairs);

static inline void copy_pairs(volatile pair *to, const volatile pair *from) {
    for (word i = 0; i < SCA_LOCALS; i++) {
        to[i] = from[i];
    }
}

/* A caller returns the thread-local as it is read after the switch. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are statements
#define CALLER(name, load, call, store)                                                            \
    __attribute__((noinline, flatten)) static word name(void *from, void *to, word departure) {    \
        load sca_latest_departure = departure;                                                     \
        if (sc_context_switch != NULL) {                                                           \
            sc_context_switch(from, to);                                                           \
        } else {                                                                                   \
            call;                                                                                  \
        }                                                                                          \
        word latest = sca_latest_departure;                                                        \
        store return latest;                                                                       \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* One caller for each operation, so that it is a leaf with a red zone wherever it can be. */
#define CALLERS(name, load, store)                                                                 \
    CALLER(resume_##name, load, sc_resume(to), store)                                              \
    CALLER(yield_##name, load, sc_yield(), store)                                                  \
    CALLER(transfer_##name, load, sc_transfer(to), store)                                          \
    static word (*const name[])(void *, void *, word) = {resume_##name, yield_##name,              \
                                                         transfer_##name, yield_##name};

CALLERS(amid_scalars, EACH_LOCAL(LOAD_SCALARS), EACH_LOCAL(STORE_SCALARS))
CALLERS(amid_vectors, EACH_LOCAL(LOAD_VECTOR), EACH_LOCAL(STORE_VECTOR))
CALLERS(amid_array, LOAD_ARRAY, copy_pairs(pairs, array);)

SCA_NOINLINE static void report_locals(word latest_departure, bool in_pairs) {
    struct sca_session *session = sca_session();
    word next = sca_step_of(session)->next;
    word seen[1 + 2 * SCA_LOCALS] = {latest_departure};
    bool intact = true;
    for (word i = 0; i < SCA_LOCALS; i++) {
        double real = doubles[i];
        pair both = pairs[i];
        seen[1 + i] = in_pairs ? both[1] : integers[i];
        memcpy(&seen[1 + SCA_LOCALS + i], in_pairs ? (void *)&both : &real, sizeof real);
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
    sca_latest_departure_address =
        &sca_latest_departure; /* so the compiler must expect other writers */
    for (word i = 0; i < SCA_LOCALS; i++) {
        word bits = local_value(session, step->actor, session->step, SCA_LOCALS + i);
        double real = 0;
        memcpy(&real, &bits, sizeof real);
        doubles[i] = real;
        integers[i] = local_value(session, step->actor, session->step, i);
        pairs[i] = (pair){bits, integers[i]};
    }
    bool in_pairs = step->site == SCA_SITE_VECTORS || step->site == SCA_SITE_ARRAY;
    word (*const *callers)(void *, void *, word) = !in_pairs                      ? amid_scalars
                                                   : step->site == SCA_SITE_ARRAY ? amid_array
                                                                                  : amid_vectors;
    word departure = sca_value(session->lane, step->actor, session->step, SCA_SLOT_THREAD_LOCAL);
    report_locals(
        callers[step->operation](self->handle, session->actors[step->next].handle, departure),
        in_pairs);
}
