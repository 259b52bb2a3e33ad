#include "next.h"

#include "../scheduler/task.h"

#ifndef ONLY_TIMED_HOOKS
const char swco_rt_sleeps_anchor = 0;

unsigned sleep(unsigned seconds) {
    struct swco_task *task = swco_rt_hooked_task();
    if (!task) {
        return NEXT(sleep)(seconds);
    }
    uint64_t deadline = deadline_in(seconds, 0);
    return swco_rt_sleep_until(task, deadline) == 0 ? 0
                                                    : (unsigned)time_until(deadline - 1).tv_sec + 1;
}

int usleep(useconds_t microseconds) {
    struct swco_task *task = swco_rt_hooked_task();
    if (!task) {
        return NEXT(usleep)(microseconds);
    }
    return swco_rt_sleep_until(task, deadline_in(0, microseconds * NS_PER_US));
}
#endif

int nanosleep(const struct timespec *duration, struct timespec *left) {
    struct swco_task *task = swco_rt_hooked_task();
    if (!task || !is_valid_timespec(duration)) {
        return NEXT(nanosleep)(duration, left);
    }
    return swco_rt_sleep_until(task, deadline_in(duration->tv_sec, duration->tv_nsec));
}

/* The clock can jump, so it is read again at least once a second. */
static int sleep_until_reading(struct swco_task *task, clockid_t clock, uint64_t target) {
    for (;;) {
        struct timespec reading;
        clock_gettime(clock, &reading);
        uint64_t now = deadline_from(0, reading.tv_sec, reading.tv_nsec);
        if (now >= target) {
            return 0;
        }
        if (swco_rt_sleep_until(
                task, deadline_in(0, target - now < NS_PER_S ? target - now : NS_PER_S)) != 0) {
            return -1;
        }
    }
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                    struct timespec *left) {
    struct swco_task *task = swco_rt_hooked_task();
    bool tells_time = clock == CLOCK_MONOTONIC || clock == CLOCK_REALTIME ||
                      clock == CLOCK_BOOTTIME || clock == CLOCK_TAI;
    if (!task || !tells_time || !is_valid_timespec(time)) {
        return NEXT(clock_nanosleep)(clock, flags, time, left);
    }
    uint64_t deadline =
        deadline_from(flags & TIMER_ABSTIME ? 0 : monotonic_now(), time->tv_sec, time->tv_nsec);
    int result = (flags & TIMER_ABSTIME) && clock != CLOCK_MONOTONIC
                     ? sleep_until_reading(task, clock, deadline)
                     : swco_rt_sleep_until(task, deadline);
    return result == 0 ? 0 : ECANCELED;
}
