/* The calls that wait. Each looks without waiting, and lets virtual time pass if nothing is ready.
 */
#include "replace.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <unistd.h>

static const struct timespec no_time;

static int64_t from_ms(int ms) {
    return ms < 0 ? SCA_FOR_EVER : (int64_t)ms * SCA_MS;
}

static bool is_valid(const struct timespec *time) {
    return time == NULL || (time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < 1000000000);
}

static int await(struct sca_clock *clock, int64_t timeout, int (*look)(void *), void *what) {
    int64_t start = clock->now;
    for (;;) {
        int saved_errno = errno;
        clock->settle();
        int64_t next_timer = sca_fire_timers(clock);
        errno = saved_errno;
        int ready = look(what);
        int64_t left = timeout == SCA_FOR_EVER ? timeout : timeout - (clock->now - start);
        if (ready != 0 || (left <= 0 && clock->now != start)) {
            return ready;
        }
        clock->idle(next_timer < left ? next_timer : left);
        if (next_timer > left || left == 0) {
            return 0;
        }
    }
}

struct poll_query {
    struct pollfd *fds;
    nfds_t count;
};

static int look_by_poll(void *what) {
    PLAIN(ppoll);
    const struct poll_query *query = what;
    return query->count == 0 ? 0 : plain(query->fds, query->count, &no_time, NULL);
}

static int timed_poll(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                      const sigset_t *mask) {
    PLAIN(ppoll);
    struct sca_clock *clock = sca_clock_to_wait();
    struct poll_query query = {fds, count};
    return clock == NULL || !is_valid(timeout)
               ? plain(fds, count, timeout, mask)
               : await(clock, sca_microseconds(timeout), look_by_poll, &query);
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
int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                const sigset_t *mask) __attribute__((alias("ppoll")));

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
                         : await(clock, from_ms(ms), look_by_epoll, &query);
}

int epoll_wait(int fd, struct epoll_event *events, int capacity, int ms) {
    return epoll_pwait(fd, events, capacity, ms, NULL);
}

int epoll_pwait2(int fd, struct epoll_event *events, int capacity, const struct timespec *timeout,
                 const sigset_t *mask) {
    struct sca_clock *clock = sca_clock_to_wait();
    struct epoll_query query = {fd, events, capacity};
    if (clock != NULL) {
        return await(clock, sca_microseconds(timeout), look_by_epoll, &query);
    }
    /* QEMU lacks the system call. */
    int64_t ms = timeout == NULL ? -1 : sca_microseconds(timeout) / SCA_MS + 1;
    return epoll_pwait(fd, events, capacity, ms < INT32_MAX ? (int)ms : INT32_MAX, mask);
}

struct select_query {
    int limit;
    fd_set *sets[3];
    fd_set wanted[3];
};

static size_t set_bytes(int limit) {
    return (size_t)(limit + NFDBITS - 1) / NFDBITS * sizeof(fd_mask);
}

static int look_by_select(void *what) {
    PLAIN(pselect);
    const struct select_query *query = what;
    for (int i = 0; i < 3; i++) {
        if (query->sets[i] != NULL) {
            memcpy(query->sets[i], &query->wanted[i], set_bytes(query->limit));
        }
    }
    return plain(query->limit, query->sets[0], query->sets[1], query->sets[2], &no_time, NULL);
}

static int timed_select(int limit, fd_set *in, fd_set *out, fd_set *urgent,
                        const struct timespec *timeout, const sigset_t *mask) {
    PLAIN(pselect);
    struct sca_clock *clock = sca_clock_to_wait();
    if (clock == NULL || !is_valid(timeout) || limit < 0) {
        return plain(limit, in, out, urgent, timeout, mask);
    }
    struct select_query query = {.limit = limit < FD_SETSIZE ? limit : FD_SETSIZE,
                                 .sets = {in, out, urgent}};
    for (int i = 0; i < 3; i++) {
        if (query.sets[i] != NULL) {
            memcpy(&query.wanted[i], query.sets[i], set_bytes(query.limit));
        }
    }
    return await(clock, sca_microseconds(timeout), look_by_select, &query);
}

int pselect(int limit, fd_set *restrict in, fd_set *restrict out, fd_set *restrict urgent,
            const struct timespec *restrict timeout, const sigset_t *restrict mask) {
    return timed_select(limit, in, out, urgent, timeout, mask);
}

int select(int limit, fd_set *restrict in, fd_set *restrict out, fd_set *restrict urgent,
           struct timeval *restrict timeout) {
    if (timeout == NULL) {
        return timed_select(limit, in, out, urgent, NULL, NULL);
    }
    struct timespec time = {timeout->tv_sec + timeout->tv_usec / SCA_SECOND,
                            timeout->tv_usec % SCA_SECOND * 1000};
    int ready = timed_select(limit, in, out, urgent, &time, NULL);
    if (ready == 0) {
        *timeout = (struct timeval){0};
    }
    return ready;
}

static int timed_sleep(clockid_t id, int flags, const struct timespec *time,
                       struct timespec *left) {
    PLAIN(clock_nanosleep);
    struct sca_clock *clock = sca_clock_to_wait();
    if (clock == NULL || time == NULL || !is_valid(time)) {
        return plain(id, flags, time, left);
    }
    int64_t span = sca_microseconds(time);
    if ((flags & TIMER_ABSTIME) && span != SCA_FOR_EVER) {
        span -= clock->now + sca_clock_offset(clock, id);
    }
    return await(clock, span > 0 ? span : 0, look_by_poll, &(struct poll_query){0});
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
