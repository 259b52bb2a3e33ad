/* Stands in for libc's clock and epoll_wait, so that tests state exact times and never wait. */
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

int clock_gettime(clockid_t clock, struct timespec *time) {
    int64_t now = start_ns + elapsed_ms * NS_PER_MS;
    time->tv_sec = now / NS_PER_S + (clock == CLOCK_MONOTONIC ? 0 : wall_offset_s);
    time->tv_nsec = now % NS_PER_S;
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
