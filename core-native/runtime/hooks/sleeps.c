#include "next.h"

#include "../scheduler/task.h"

const char swco_rt_sleeps_anchor = 0;

unsigned sleep(unsigned seconds) {
    struct swco_task *task = swco_rt_hooked_task();
    if (!task) {
        return NEXT(sleep)(seconds);
    }
    swco_rt_sleep_until(task, deadline_in(seconds, 0));
    return 0;
}

int usleep(useconds_t microseconds) {
    struct swco_task *task = swco_rt_hooked_task();
    if (!task) {
        return NEXT(usleep)(microseconds);
    }
    swco_rt_sleep_until(task, deadline_in(0, microseconds * NS_PER_US));
    return 0;
}

int nanosleep(const struct timespec *duration, struct timespec *left) {
    struct swco_task *task = swco_rt_hooked_task();
    if (!task || !is_valid_timespec(duration)) {
        return NEXT(nanosleep)(duration, left);
    }
    swco_rt_sleep_until(task, deadline_in(duration->tv_sec, duration->tv_nsec));
    return 0;
}

/* The clock can jump, so it is read again at least once a second. */
static void sleep_until_reading(struct swco_task *task, clockid_t clock, uint64_t target) {
    for (;;) {
        struct timespec reading;
        clock_gettime(clock, &reading);
        uint64_t now = deadline_from(0, reading.tv_sec, reading.tv_nsec);
        if (now >= target) {
            return;
        }
        swco_rt_sleep_until(task,
                            deadline_in(0, target - now < NS_PER_S ? target - now : NS_PER_S));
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
    if (!(flags & TIMER_ABSTIME)) {
        swco_rt_sleep_until(task, deadline_in(time->tv_sec, time->tv_nsec));
    } else if (clock == CLOCK_MONOTONIC) {
        swco_rt_sleep_until(task, deadline_from(0, time->tv_sec, time->tv_nsec));
    } else {
        sleep_until_reading(task, clock, deadline_from(0, time->tv_sec, time->tv_nsec));
    }
    return 0;
}
