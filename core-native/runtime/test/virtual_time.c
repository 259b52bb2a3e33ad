/* Stands in for libc's clock and epoll_wait, so that tests state exact times and never wait. */
#undef _TIME_BITS /* it would rename clock_gettime */
#include "support.h"

#include <sys/epoll.h>
#include <time.h>

enum { NS_PER_MS = 1000000, NS_PER_S = 1000000000 };

/* Off a millisecond boundary, to expose rounding. */
static const int64_t start_ns = INT64_C(1000123456789);
static int64_t elapsed_ms;
static int64_t wall_offset_s = 1700000000;
static long waits;

int64_t virtual_ms(void) {
    return elapsed_ms;
}

void advance_virtual_ms(int64_t ms) {
    elapsed_ms += ms;
}

void jump_wall_clock(int64_t seconds) {
    wall_offset_s += seconds;
}

long epoll_wait_calls(void) {
    return waits;
}

struct wide_time {
    int64_t seconds;
    int64_t nanoseconds;
};

/* What code built with _TIME_BITS=64 calls on a 32-bit CPU. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
int __clock_gettime64(clockid_t clock, struct wide_time *time) {
    int64_t now = start_ns + elapsed_ms * NS_PER_MS;
    time->seconds = now / NS_PER_S + (clock == CLOCK_MONOTONIC ? 0 : wall_offset_s);
    time->nanoseconds = now % NS_PER_S;
    return 0;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
    struct wide_time now;
    __clock_gettime64(clock, &now);
    *time = (struct timespec){(time_t)now.seconds, (long)now.nanoseconds};
    return 0;
}

int epoll_wait(int epoll_fd, struct epoll_event *events, int capacity, int timeout_ms) {
    waits++;
    int count = epoll_pwait(epoll_fd, events, capacity, 0, NULL);
    if (count == 0) {
        bool every_task_waits_for_ever = timeout_ms < 0;
        CHECK(!every_task_waits_for_ever);
        elapsed_ms += timeout_ms;
    }
    return count;
}
