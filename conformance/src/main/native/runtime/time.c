/* Decides how virtual time passes, and stamps it on the trace.
 *
 * A wait lasts as long as the library asks. If it keeps asking for short ones while no task runs,
 * they are stretched towards the next deadline, as a busy machine might. The trace has only what
 * was asked for, so no library is blamed for a stretch. */
#include "peers.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    EXACT_WAITS = 4,
    STRETCH_FACTOR = 7,
    /* A fine run, which tells when a wait really ends, stretches later and far less. */
    FINE_EXACT_WAITS = 65536,
    FINE_STRETCH_DIVISOR = 4096,
    EXACT_APPROACH = 2 * SCA_MS,
    IDLE_NOTE_INTERVAL = 25 * SCA_MS,
    /* After so many of these in a row, we assume that the library waits by spinning. */
    EMPTY_POLLS = 16,
    CLOCK_READS = 1000,
};

/* Off a whole millisecond, and half an hour before a 32-bit count of them wraps. */
#define UPTIME ((INT64_C(1) << 32) * SCA_MS - INT64_C(1800) * SCA_SECOND + 437)
#define WALL_OFFSET (INT64_C(1700000000) * SCA_SECOND)

struct sca_clock *sca_clock;
static int64_t start, busy_until, idle_noted;
static int64_t deadlines[SCA_TASKS];
static long pause_ms;
static bool fine;
static struct idle_period {
    int64_t since;
    unsigned waits, empty_polls, clock_reads;
} idle_period;

static void record(enum sca_event event, unsigned task, word step, struct sca_result result) {
    struct sca_event_words words = {sca_clock->now - start, sca_readiness, result.value,
                                    result.error, result.detail};
    sca_record(event, task, step, (const word *)&words, sizeof words / sizeof(word));
}

static void end_idle_period(void) {
    idle_period = (struct idle_period){.since = sca_clock->now};
    idle_noted = sca_clock->now;
}

void sca_note(enum sca_event event, unsigned task, word step, struct sca_result result) {
    sca_begin_step(step);
    end_idle_period();
    record(event, task, step, result);
}

void sca_require_created(bool created, word step) {
    if (!created) {
        sca_note(SCA_NOT_CREATED, 0, step, (struct sca_result){0});
        sca_end(SCA_STOPPED);
    }
}

void sca_expect_wake(unsigned task, int64_t timeout_ms) {
    deadlines[task] = timeout_ms < 0 ? SCA_FOR_EVER : sca_clock->now + timeout_ms * SCA_MS;
}

/* Lets real time pass too, for a library that rereads a clock only after some has. */
static void keep_pace(void) {
    if (pause_ms != 0 || fine) {
        sca_show_progress();
    }
    if (pause_ms != 0) {
        syscall(SYS_ppoll, NULL, 0, &(struct sca_kernel_time){.nanoseconds = pause_ms * 1000000},
                NULL, 0);
    }
}

static void advance_to(int64_t time) {
    if (time > sca_clock->now) {
        sca_clock->now = time;
        keep_pace();
    }
}

void sca_move_wall_clock(int64_t seconds) {
    sca_clock->wall_offset += seconds * SCA_SECOND;
    keep_pace();
}

void sca_work(int64_t ms) {
    advance_to(sca_clock->now + ms * SCA_MS);
    busy_until = sca_clock->now;
    end_idle_period();
}

static void note_idle(int64_t until) {
    sca_update_readiness();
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

/* How far a short wait may be stretched, with something due at `next`. */
static int64_t stretched(int64_t next) {
    int64_t now = sca_clock->now;
    if (++idle_period.waits <= (fine ? FINE_EXACT_WAITS : EXACT_WAITS) || next == SCA_FOR_EVER) {
        return now;
    }
    int64_t spent = now - idle_period.since;
    return earlier(now + (fine ? spent / FINE_STRETCH_DIVISOR : spent * STRETCH_FACTOR),
                   next - EXACT_APPROACH);
}

/* Waits until `until`, or until the handler of a planned signal runs. Returns whether one did. */
static bool pass_time(int64_t until) {
    while (sca_next_interrupt() < until) {
        advance_to(sca_next_interrupt());
        if (sca_interrupt()) {
            idle_noted = sca_clock->now;
            record(SCA_INTERRUPTED, 0, 0, (struct sca_result){0});
            return true;
        }
    }
    if (until == SCA_FOR_EVER) {
        sca_end(SCA_STOPPED);
    }
    advance_to(until);
    return false;
}

static bool idle(int64_t wanted) {
    if (wanted == 0 && ++idle_period.empty_polls < EMPTY_POLLS) {
        return false;
    }
    int saved_errno = errno;
    int64_t now = sca_clock->now;
    int64_t deadline = SCA_FOR_EVER;
    for (size_t task = 0; task < SCA_TASKS; task++) {
        deadline = earlier(deadline, deadlines[task]);
    }
    int64_t last_due =
        deadline == SCA_FOR_EVER ? idle_period.since : later(idle_period.since, deadline);
    int64_t until = SCA_FOR_EVER;
    if (wanted == SCA_FOR_EVER) {
        note_idle(until);
    } else if (now - last_due > SCA_GIVE_UP_AFTER) {
        note_idle(until);
        sca_end(SCA_STOPPED);
    } else {
        until = now + (wanted == 0 ? SCA_MS : wanted);
        /* A fine run has too many waits for the trace. */
        if (until - idle_noted >= IDLE_NOTE_INTERVAL &&
            (!fine || idle_period.waits < EXACT_WAITS)) {
            note_idle(until);
        }
        until = later(until, stretched(earlier(deadline, sca_next_interrupt())));
    }
    bool interrupted = pass_time(until);
    idle_period.clock_reads = 0;
    errno = saved_errno;
    return interrupted;
}

static void on_clock_read(void) {
    if (++idle_period.clock_reads >= CLOCK_READS) {
        idle(SCA_MS);
    }
}

void sca_begin_script(const struct sca_script *script) {
    pause_ms = (long)script->pause_ms;
    fine = script->fine != 0;
    sca_forget_interrupts();
    start = sca_clock->now;
    sca_work(0);
    for (unsigned task = 0; task < SCA_TASKS; task++) {
        sca_expect_wake(task, -1);
    }
}

void sca_start_clock(const struct sca_script *first) {
    sca_clock = sca_take_clock();
    *sca_clock = (struct sca_clock){.is_virtual = first->mode != SCA_PROBE,
                                    .now = UPTIME,
                                    .wall_offset = WALL_OFFSET,
                                    .before_poll = sca_await_handshake,
                                    .on_read = on_clock_read,
                                    .idle = idle};
    sca_begin_script(first);
}
