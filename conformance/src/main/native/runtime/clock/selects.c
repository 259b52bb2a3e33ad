/* select and pselect. They look with poll, because QEMU overruns its own stack on a set that is
 * larger than an fd_set. */
#include "replace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SETS = 3, STATUS_BYTES = 512 };

/* For each set: the event that stands for it, and those that make a member ready, as in Linux. */
static const short asked[SETS] = {POLLIN, POLLOUT, POLLPRI};
static const short readying[SETS] = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};

struct select_query {
    fd_mask *sets[SETS];
    struct pollfd *entries;
    nfds_t count;
};

static fd_mask bit_of(int fd) {
    return (fd_mask)(1UL << fd % NFDBITS);
}

static short events_of(const struct select_query *query, int fd) {
    int events = 0;
    for (int set = 0; set < SETS; set++) {
        if (query->sets[set] != NULL && (query->sets[set][fd / NFDBITS] & bit_of(fd))) {
            events |= asked[set];
        }
    }
    return (short)events;
}

static bool is_ready(const struct pollfd *entry, int set) {
    return (entry->events & asked[set]) && (entry->revents & readying[set]);
}

static int look(void *what) {
    const struct select_query *query = what;
    if (sca_poll_now(query->entries, query->count) < 0) {
        return -1;
    }
    int ready = 0;
    for (nfds_t i = 0; i < query->count; i++) {
        if (query->entries[i].revents & POLLNVAL) {
            errno = EBADF;
            return -1;
        }
        for (int set = 0; set < SETS; set++) {
            ready += is_ready(&query->entries[i], set);
        }
    }
    return ready;
}

static void write_sets(const struct select_query *query, int limit) {
    for (int set = 0; set < SETS; set++) {
        if (query->sets[set] == NULL) {
            continue;
        }
        memset(query->sets[set], 0, (size_t)(limit + NFDBITS - 1) / NFDBITS * sizeof(fd_mask));
        for (nfds_t i = 0; i < query->count; i++) {
            int fd = query->entries[i].fd;
            query->sets[set][fd / NFDBITS] |= is_ready(&query->entries[i], set) ? bit_of(fd) : 0;
        }
    }
}

/* Linux reads no more of a set than its table of descriptors is long, so select(getdtablesize(),
 * ...) works on a plain fd_set. */
static int usable_limit(int limit) {
    char status[STATUS_BYTES] = "";
    if (limit > FD_SETSIZE) {
        int file = (int)syscall(SYS_openat, AT_FDCWD, "/proc/self/status", O_RDONLY);
        syscall(SYS_read, file, status, sizeof status - 1);
        syscall(SYS_close, file);
    }
    const char *line = strstr(status, "FDSize:");
    long table = line != NULL ? strtol(line + strlen("FDSize:"), NULL, 10) : limit;
    return table < limit ? (int)table : limit;
}

int pselect(int limit, fd_set *restrict in, fd_set *restrict out, fd_set *restrict urgent,
            const struct timespec *restrict timeout, const sigset_t *restrict mask) {
    PLAIN(pselect);
    struct sca_clock *clock = sca_clock_to_wait();
    if (clock == NULL || !sca_is_valid_time(timeout) || limit < 0) {
        return plain(limit, in, out, urgent, timeout, mask);
    }
    limit = usable_limit(limit);
    struct select_query query = {.sets = {(fd_mask *)in, (fd_mask *)out, (fd_mask *)urgent},
                                 .entries = malloc(((size_t)limit + 1) * sizeof(struct pollfd))};
    if (query.entries == NULL) {
        return -1;
    }
    for (int fd = 0; fd < limit; fd++) {
        query.entries[query.count] = (struct pollfd){fd, events_of(&query, fd), 0};
        query.count += query.entries[query.count].events != 0;
    }
    int ready = sca_await(clock, sca_microseconds(timeout), mask, look, &query);
    if (ready >= 0) {
        write_sets(&query, limit);
    }
    free(query.entries);
    return ready;
}

int select(int limit, fd_set *restrict in, fd_set *restrict out, fd_set *restrict urgent,
           struct timeval *restrict timeout) {
    if (timeout == NULL) {
        return pselect(limit, in, out, urgent, NULL, NULL);
    }
    struct timespec time = {timeout->tv_sec + timeout->tv_usec / SCA_SECOND,
                            timeout->tv_usec % SCA_SECOND * 1000};
    const struct sca_clock *clock = sca_clock_to_wait();
    int64_t start = clock != NULL ? clock->now : 0;
    int ready = pselect(limit, in, out, urgent, &time, NULL);
    if (ready == 0) {
        *timeout = (struct timeval){0};
    } else if (clock != NULL && sca_is_valid_time(&time)) {
        int64_t left = sca_time_left(clock, start, sca_microseconds(&time));
        *timeout = (struct timeval){left / SCA_SECOND, left % SCA_SECOND};
    }
    return ready;
}
