/* Races without luck. At each instruction of the first lane's switches it waits while every other
 * lane makes one whole switch; those lanes repeat their schedule for as long as that goes on.
 *
 * A lane that has handed back its turn still runs until it sleeps, while the first lane's traps are
 * patched into any code that the subject calls. So waiting uses no code of libc or libgcc: only
 * plain loads and stores, and the probe's own system call. */
#include "session.h"

#include <errno.h>
#include <linux/futex.h>
#include <time.h>

enum { MOST_INTERRUPTIONS = 2000, BLOCKED_AFTER_NS = 300000000 };
enum turn { RUNNING, PARKED };

static atomic_bool active;
static word lanes, interruptions;
static atomic_uint turns[SCA_LANES];

static void set_turn(word lane, enum turn turn) {
    turns[lane] = turn;
    sca_probe_futex(&turns[lane], FUTEX_WAKE_PRIVATE, 1, NULL);
}

/* Returns false if the lane is still running after the time-out. */
static bool parks(word lane, const struct timespec *timeout) {
    while (turns[lane] == RUNNING) {
        if (sca_probe_futex(&turns[lane], FUTEX_WAIT_PRIVATE, RUNNING, timeout) == -ETIMEDOUT) {
            return false;
        }
    }
    return true;
}

void sca_prepare_interleaving(const struct sca_program *program) {
    lanes = program->lanes;
    interruptions = 0;
    active = lanes > 1 && program->signals != SCA_NONE;
    for (word lane = 1; lane < lanes; lane++) {
        turns[lane] = RUNNING;
    }
}

void sca_begin_interleaving(void) {
    for (word lane = 1; active && lane < lanes; lane++) {
        parks(lane, NULL);
    }
}

bool sca_is_interleaving(void) {
    return active;
}

void sca_end_interleaving(void) {
    active = false;
    for (word lane = 1; lane < lanes; lane++) {
        set_turn(lane, RUNNING);
    }
}

void sca_await_interruption(unsigned lane) {
    if (active) {
        set_turn(lane, PARKED);
    }
    while (active && turns[lane] == PARKED) {
        sca_probe_futex(&turns[lane], FUTEX_WAIT_PRIVATE, PARKED, NULL);
    }
}

/* A lane that does not come back needs a lock that the first one holds. That is legal, so from then
 * on all of them run freely. */
bool sca_let_others_switch(void) {
    static const struct timespec blocked_after = {.tv_nsec = BLOCKED_AFTER_NS};
    for (word lane = 1; active && lane < lanes; lane++) {
        set_turn(lane, RUNNING);
        if (!parks(lane, &blocked_after) || ++interruptions == MOST_INTERRUPTIONS) {
            sca_end_interleaving();
        }
    }
    return active;
}
