/* Races without luck. At each instruction of the first lane's switches it waits while every other
 * lane makes one whole switch; those lanes repeat their schedule for as long as that goes on. */
#include "session.h"

#include <errno.h>
#include <time.h>

enum { MOST_INTERRUPTIONS = 2000, BLOCKED_AFTER_NS = 300000000, NS_PER_SECOND = 1000000000 };

static atomic_bool active;
static word lanes, interruptions;
static sem_t go[SCA_LANES], waiting;

void sca_prepare_interleaving(const struct sca_program *program) {
    lanes = program->lanes;
    interruptions = 0;
    active = lanes > 1 && program->signals != SCA_NONE;
    sem_init(&waiting, 0, 0);
    for (word lane = 1; lane < lanes; lane++) {
        sem_init(&go[lane], 0, 0);
    }
}

void sca_begin_interleaving(void) {
    for (word lane = 1; active && lane < lanes;) {
        lane += sem_wait(&waiting) == 0;
    }
}

bool sca_is_interleaving(void) {
    return active;
}

void sca_end_interleaving(void) {
    active = false;
    for (word lane = 1; lane < lanes; lane++) {
        sem_post(&go[lane]);
    }
}

void sca_await_interruption(unsigned lane) {
    if (active) {
        sem_post(&waiting);
        while (sem_wait(&go[lane]) != 0) {
        }
    }
}

static bool comes_back(void) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_nsec += BLOCKED_AFTER_NS;
    deadline.tv_sec += deadline.tv_nsec / NS_PER_SECOND;
    deadline.tv_nsec %= NS_PER_SECOND;
    while (sem_clockwait(&waiting, CLOCK_MONOTONIC, &deadline) != 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

/* A lane that does not come back needs a lock that the first one holds. That is legal, so from then
 * on all of them run freely. */
bool sca_let_others_switch(void) {
    for (word lane = 1; active && lane < lanes; lane++) {
        sem_post(&go[lane]);
        if (!comes_back() || ++interruptions == MOST_INTERRUPTIONS) {
            sca_end_interleaving();
        }
    }
    return active;
}
