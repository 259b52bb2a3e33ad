/* On a 32-bit target, the symbols that a subject with a 32-bit time_t calls. Each converts its
 * times and calls the function of the same name in the other files. */
#include "replace.h"

#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/timerfd.h>

#if __SIZEOF_LONG__ == 4

/* The old timespec, and the old timeval. */
struct time32 {
    long seconds, fraction;
};

/* Begins the definition of the symbol `name`, whose name in C belongs to the 64-bit function. */
#define OLD(type, name, ...)                                                                       \
    type old_##name(__VA_ARGS__) __asm__(#name);                                                   \
    type old_##name(__VA_ARGS__)
#define WIDE(time) ((time) == NULL ? NULL : &(struct timespec){(time)->seconds, (time)->fraction})

static void narrow(struct time32 *old, time_t seconds, long fraction) {
    if (old != NULL) {
        *old = (struct time32){(long)seconds, fraction};
    }
}

OLD(int, clock_gettime, clockid_t id, struct time32 *time) {
    struct timespec now = {0};
    int result = clock_gettime(id, &now);
    narrow(time, now.tv_sec, now.tv_nsec);
    return result;
}

OLD(int, timespec_get, struct time32 *time, int base) {
    return base == TIME_UTC && old_clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}

OLD(int, gettimeofday, struct time32 *time, void *zone) {
    struct timeval now;
    int result = gettimeofday(&now, zone);
    narrow(time, now.tv_sec, (long)now.tv_usec);
    return result;
}

OLD(long, time, long *result) {
    long now = (long)time(NULL);
    if (result != NULL) {
        *result = now;
    }
    return now;
}

OLD(int, clock_nanosleep, clockid_t id, int flags, const struct time32 *time, struct time32 *left) {
    struct timespec rest = {.tv_sec = -1};
    int error = clock_nanosleep(id, flags, WIDE(time), &rest);
    narrow(rest.tv_sec < 0 ? NULL : left, rest.tv_sec, rest.tv_nsec);
    return error;
}

OLD(int, nanosleep, const struct time32 *time, struct time32 *left) {
    struct timespec rest = {.tv_sec = -1};
    int result = nanosleep(WIDE(time), &rest);
    narrow(rest.tv_sec < 0 ? NULL : left, rest.tv_sec, rest.tv_nsec);
    return result;
}

OLD(int, ppoll, struct pollfd *fds, nfds_t count, const struct time32 *timeout,
    const sigset_t *mask) {
    return ppoll(fds, count, WIDE(timeout), mask);
}

OLD(int, __ppoll_chk, struct pollfd *fds, nfds_t count, const struct time32 *timeout,
    const sigset_t *mask) {
    return ppoll(fds, count, WIDE(timeout), mask);
}

OLD(int, epoll_pwait2, int fd, struct epoll_event *events, int capacity,
    const struct time32 *timeout, const sigset_t *mask) {
    return epoll_pwait2(fd, events, capacity, WIDE(timeout), mask);
}

OLD(int, pselect, int limit, fd_set *in, fd_set *out, fd_set *urgent, const struct time32 *timeout,
    const sigset_t *mask) {
    return pselect(limit, in, out, urgent, WIDE(timeout), mask);
}

OLD(int, select, int limit, fd_set *in, fd_set *out, fd_set *urgent, struct time32 *timeout) {
    if (timeout == NULL) {
        return select(limit, in, out, urgent, NULL);
    }
    struct timeval left = {timeout->seconds, timeout->fraction};
    int ready = select(limit, in, out, urgent, &left);
    narrow(timeout, left.tv_sec, (long)left.tv_usec);
    return ready;
}

/* An itimerspec is an interval and then a value. */
OLD(int, timerfd_settime, int fd, int flags, const struct time32 value[2], struct time32 old[2]) {
    struct itimerspec wanted = {{value[0].seconds, value[0].fraction},
                                {value[1].seconds, value[1].fraction}};
    struct itimerspec before;
    int result = timerfd_settime(fd, flags, &wanted, &before);
    if (result == 0 && old != NULL) {
        narrow(&old[0], before.it_interval.tv_sec, before.it_interval.tv_nsec);
        narrow(&old[1], before.it_value.tv_sec, before.it_value.tv_nsec);
    }
    return result;
}

#endif
