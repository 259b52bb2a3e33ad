/* Deadlines are nanoseconds on the monotonic clock. */
#ifndef SWCO_RT_DEADLINE_H
#define SWCO_RT_DEADLINE_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define NO_DEADLINE UINT64_MAX
#define NS_PER_US UINT64_C(1000)
#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S UINT64_C(1000000000)

static inline uint64_t monotonic_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

/* Saturates: a time beyond the clock's 584 years never comes. */
static inline uint64_t deadline_from(uint64_t start, uint64_t seconds, uint64_t nanoseconds) {
    uint64_t deadline = 0;
    if (__builtin_mul_overflow(seconds, NS_PER_S, &deadline) ||
        __builtin_add_overflow(deadline, nanoseconds, &deadline) ||
        __builtin_add_overflow(deadline, start, &deadline)) {
        return NO_DEADLINE;
    }
    return deadline;
}

static inline uint64_t deadline_in(uint64_t seconds, uint64_t nanoseconds) {
    return deadline_from(monotonic_now(), seconds, nanoseconds);
}

/* A negative time-out means none. */
static inline uint64_t deadline_in_ms(int64_t ms) {
    return ms < 0 ? NO_DEADLINE : deadline_in(ms / 1000, (uint64_t)(ms % 1000) * NS_PER_MS);
}

static inline bool is_valid_timespec(const struct timespec *time) {
    return time && time->tv_sec >= 0 && (uint64_t)time->tv_nsec < NS_PER_S;
}

static inline struct timespec time_until(uint64_t deadline) {
    uint64_t now = monotonic_now();
    uint64_t left = deadline > now ? deadline - now : 0;
    return (struct timespec){(time_t)(left / NS_PER_S), (long)(left % NS_PER_S)};
}

#endif
