/* One session for each lane. A lane is a whole copy of the schedule, on a thread of its own. */
#include "session.h"

#include <string.h>

static struct sca_session sessions[SCA_LANES];
static _Thread_local struct sca_session *lane_session;

struct sca_session *sca_begin_session(const struct sca_plan *plan, unsigned lane,
                                      void (*interpret)(struct sca_session *, word)) {
    static word serial;
    struct sca_session *session = &sessions[lane];
    memset(session, 0, offsetof(struct sca_session, actors));
    session->plan = plan;
    session->interpret = interpret;
    session->lane = lane;

    session->serial = serial++;
    session->step = SCA_NONE;
    session->actor_count = SCA_ROOTS;
    session->threads[0].started = true;
    for (size_t i = 0; i < SCA_ROOTS; i++) {
        sem_init(&session->threads[i].turn, 0, 0);
    }
    return session;
}

void sca_set_session(struct sca_session *session) {
    lane_session = session;
}

/* With one lane it avoids the thread pointer, which the subject may have broken. */
SCA_NOINLINE struct sca_session *sca_session(void) {
    __asm__ volatile("" ::: "memory");
    return sessions[0].plan->lanes > 1 ? lane_session : &sessions[0];
}
