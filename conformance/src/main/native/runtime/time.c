/* Decides how virtual time passes, and stamps it on the trace.
 *
 * A wait lasts as long as the library asks. If it keeps asking for short ones while no task runs,
 * they are stretched towards the next deadline, as a busy machine might. The trace has only what
 * was asked for, so no library is blamed for a stretch. */
#include "runtime.h"

#include <errno.h>

enum {
    EXACT_WAITS = 4,
    STRETCH_FACTOR = 7,
    EXACT_APPROACH = 2 * SCA_MS,
    IDLE_NOTE_INTERVAL = 25 * SCA_MS,
    /* Twice the lateness that the harness allows. */
    HOPELESS = 200 * SCA_MS,
    /* After so many of these in a row, the library is taken to wait by spinning. */
    EMPTY_LOOKS = 16,
    GLANCES = 1000,
};

/* Off a whole millisecond, and half an hour before a 32-bit count of them wraps. */
#define UPTIME ((INT64_C(1) << 32) * SCA_MS - INT64_C(1800) * SCA_SECOND + 437)
#define WALL_OFFSET (INT64_C(1700000000) * SCA_SECOND)

struct sca_clock *sca_clock;
static int64_t start, busy_until, idle_noted;
static int64_t deadlines[SCA_TASKS];
static struct lull {
    int64_t since;
    unsigned waits, looks, glances;
} lull;

static void record(enum sca_event event, unsigned task, word step, struct sca_result result) {
    SCA_RECORD(event, task, step, sca_clock->now - start, sca_readiness, result.value, result.error,
               result.detail);
}

static void end_lull(void) {
    lull = (struct lull){.since = sca_clock->now};
    idle_noted = sca_clock->now;
}

void sca_note(enum sca_event event, unsigned task, word step, struct sca_result result) {
    sca_begin_step(step);
    end_lull();
    record(event, task, step, result);
}

void sca_expect_wake(unsigned task, int64_t timeout_ms) {
    deadlines[task] = timeout_ms < 0 ? SCA_FOR_EVER : sca_clock->now + timeout_ms * SCA_MS;
}

void sca_work(int64_t ms) {
    sca_clock->now += ms * SCA_MS;
    busy_until = sca_clock->now;
    end_lull();
}

static void note_idle(int64_t until) {
    sca_survey_channels();
    record(SCA_IDLE, 0, 0,
           (struct sca_result){.value = until == SCA_FOR_EVER ? until : until - start,
                               .detail = busy_until - start});
    idle_noted = until;
}

static int64_t earlier(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t later(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static void idle(int64_t wanted) {
    if (wanted == 0 && ++lull.looks < EMPTY_LOOKS) {
        return;
    }
    int saved_errno = errno;
    int64_t now = sca_clock->now;
    int64_t deadline = SCA_FOR_EVER;
    for (size_t task = 0; task < SCA_TASKS; task++) {
        deadline = earlier(deadline, deadlines[task]);
    }
    int64_t last_hope = deadline == SCA_FOR_EVER ? lull.since : later(lull.since, deadline);
    if (wanted == SCA_FOR_EVER || now - last_hope > HOPELESS) {
        note_idle(SCA_FOR_EVER);
        sca_end(SCA_STOPPED);
    }
    int64_t until = now + (wanted == 0 ? SCA_MS : wanted);
    if (until - idle_noted >= IDLE_NOTE_INTERVAL) {
        note_idle(until);
    }
    if (++lull.waits > EXACT_WAITS && deadline != SCA_FOR_EVER) {
        int64_t stretched = now + STRETCH_FACTOR * (now - lull.since);
        until = later(until, earlier(stretched, deadline - EXACT_APPROACH));
    }
    sca_clock->now = until;
    lull.glances = 0;
    errno = saved_errno;
}

static void glance(void) {
    if (++lull.glances >= GLANCES) {
        idle(SCA_MS);
    }
}

void sca_begin_program(void) {
    start = sca_clock->now;
    sca_work(0);
    for (unsigned task = 0; task < SCA_TASKS; task++) {
        sca_expect_wake(task, -1);
    }
}

void sca_start_clock(bool is_virtual) {
    sca_clock = sca_take_clock();
    *sca_clock = (struct sca_clock){.is_virtual = is_virtual,
                                    .now = UPTIME,
                                    .wall_offset = WALL_OFFSET,
                                    .settle = sca_await_handshake,
                                    .glance = glance,
                                    .idle = idle};
    sca_begin_program();
}
