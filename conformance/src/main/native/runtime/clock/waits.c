/* The calls that wait. Each looks without waiting, and lets virtual time pass if nothing is ready.
 */
#include "replace.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <unistd.h>

static int64_t from_ms(int ms) {
    return ms < 0 ? SCA_FOR_EVER : (int64_t)ms * SCA_MS;
}

bool sca_is_valid_time(const struct timespec *time) {
    return time == NULL || (time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < 1000000000);
}

static bool is_interrupted(struct sca_clock *clock, int64_t wanted, const sigset_t *mask) {
    sigset_t usual;
    if (mask != NULL) {
        pthread_sigmask(SIG_SETMASK, mask, &usual);
    }
    bool interrupted = clock->idle(wanted);
    if (mask != NULL) {
        pthread_sigmask(SIG_SETMASK, &usual, NULL);
    }
    return interrupted && wanted != 0;
}

int64_t sca_time_left(const struct sca_clock *clock, int64_t start, int64_t span) {
    int64_t left = span - (clock->now - start);
    return left > 0 ? left : 0;
}

int sca_await(struct sca_clock *clock, int64_t timeout, const sigset_t *mask, int (*look)(void *),
              void *what) {
    int64_t start = clock->now;
    for (;;) {
        int saved_errno = errno;
        clock->before_poll();
        int64_t next_timer = sca_fire_timers(clock);
        errno = saved_errno;
        int ready = look(what);
        int64_t left = timeout == SCA_FOR_EVER ? timeout : timeout - (clock->now - start);
        if (ready != 0 || (left <= 0 && clock->now != start)) {
            return ready;
        }
        if (is_interrupted(clock, next_timer < left ? next_timer : left, mask)) {
            errno = EINTR;
            return -1;
        }
        if (next_timer > left || left == 0) {
            return 0;
        }
    }
}

struct poll_query {
    struct pollfd *fds;
    nfds_t count;
};

int sca_poll_now(struct pollfd *fds, nfds_t count) {
    PLAIN(ppoll);
    return count == 0 ? 0 : plain(fds, count, &(struct timespec){0}, NULL);
}

static int look_by_poll(void *what) {
    const struct poll_query *query = what;
    return sca_poll_now(query->fds, query->count);
}

static int timed_poll(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                      const sigset_t *mask) {
    PLAIN(ppoll);
    struct sca_clock *clock = sca_clock_to_wait();
    struct poll_query query = {fds, count};
    return clock == NULL || !sca_is_valid_time(timeout)
               ? plain(fds, count, timeout, mask)
               : sca_await(clock, sca_microseconds(timeout), mask, look_by_poll, &query);
}

int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout, const sigset_t *mask) {
    return timed_poll(fds, count, timeout, mask);
}

int poll(struct pollfd *fds, nfds_t count, int ms) {
    struct timespec timeout = {ms / 1000, ms % 1000 * 1000000L};
    return timed_poll(fds, count, ms < 0 ? NULL : &timeout, NULL);
}

/* The names that _FORTIFY_SOURCE calls; their last argument is only a size to check. */
int __poll_chk(struct pollfd *fds, nfds_t count, int ms) __attribute__((alias("poll")));

#if __SIZEOF_LONG__ == 4
#define __ppoll_chk __ppoll64_chk
#endif
int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                const sigset_t *mask) {
    return timed_poll(fds, count, timeout, mask);
}

struct epoll_query {
    int fd;
    struct epoll_event *events;
    int capacity;
};

static int look_by_epoll(void *what) {
    PLAIN(epoll_wait);
    const struct epoll_query *query = what;
    return plain(query->fd, query->events, query->capacity, 0);
}

int epoll_pwait(int fd, struct epoll_event *events, int capacity, int ms, const sigset_t *mask) {
    PLAIN(epoll_pwait);
    struct sca_clock *clock = sca_clock_to_wait();
    struct epoll_query query = {fd, events, capacity};
    return clock == NULL ? plain(fd, events, capacity, ms, mask)
                         : sca_await(clock, from_ms(ms), mask, look_by_epoll, &query);
}

int epoll_wait(int fd, struct epoll_event *events, int capacity, int ms) {
    return epoll_pwait(fd, events, capacity, ms, NULL);
}

int epoll_pwait2(int fd, struct epoll_event *events, int capacity, const struct timespec *timeout,
                 const sigset_t *mask) {
    struct sca_clock *clock = sca_clock_to_wait();
    struct epoll_query query = {fd, events, capacity};
    if (clock != NULL) {
        return sca_await(clock, sca_microseconds(timeout), mask, look_by_epoll, &query);
    }
    /* QEMU lacks the system call. */
    int64_t ms = timeout == NULL ? -1 : sca_microseconds(timeout) / SCA_MS + 1;
    return epoll_pwait(fd, events, capacity, ms < INT32_MAX ? (int)ms : INT32_MAX, mask);
}

static int timed_sleep(clockid_t id, int flags, const struct timespec *time,
                       struct timespec *left) {
    PLAIN(clock_nanosleep);
    struct sca_clock *clock = sca_clock_to_wait();
    if (clock == NULL || time == NULL || !sca_is_valid_time(time)) {
        return plain(id, flags, time, left);
    }
    int64_t span = sca_microseconds(time);
    if ((flags & TIMER_ABSTIME) && span != SCA_FOR_EVER) {
        span -= clock->now + sca_clock_offset(clock, id);
    }
    int64_t start = clock->now;
    if (sca_await(clock, span > 0 ? span : 0, NULL, look_by_poll, &(struct poll_query){0}) == 0) {
        return 0;
    }
    if (left != NULL && !(flags & TIMER_ABSTIME)) {
        int64_t rest = sca_time_left(clock, start, span);
        *left = (struct timespec){rest / SCA_SECOND, rest % SCA_SECOND * 1000};
    }
    return EINTR;
}

int clock_nanosleep(clockid_t id, int flags, const struct timespec *time, struct timespec *left) {
    return timed_sleep(id, flags, time, left);
}

int nanosleep(const struct timespec *time, struct timespec *left) {
    int error = timed_sleep(CLOCK_MONOTONIC, 0, time, left);
    errno = error ? error : errno;
    return error ? -1 : 0;
}

int usleep(useconds_t us) {
    struct timespec time = {us / SCA_SECOND, us % SCA_SECOND * 1000L};
    return timed_sleep(CLOCK_MONOTONIC, 0, &time, NULL) ? -1 : 0;
}

unsigned sleep(unsigned seconds) {
    struct timespec left = {0};
    timed_sleep(CLOCK_MONOTONIC, 0, &(struct timespec){seconds, 0}, &left);
    return (unsigned)left.tv_sec;
}
