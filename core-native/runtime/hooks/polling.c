/* poll, ppoll and select. */
#include "next.h"

#include "../scheduler/task.h"

#include <errno.h>
#include <stdlib.h>

#ifndef ONLY_TIMED_HOOKS
const char swco_rt_polling_anchor = 0;

int poll(struct pollfd *fds, nfds_t count, int timeout_ms) {
    if (fds == &swco_rt_probe) {
        return 1;
    }
    struct swco_task *task = timeout_ms ? swco_rt_hooked_task() : NULL;
    return task ? swco_rt_poll_until(task, fds, count, deadline_in_ms(timeout_ms))
                : NEXT(poll)(fds, count, timeout_ms);
}
#endif

/* A signal mask belongs to the thread, so a call that gives one is left to the kernel. */
int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout, const sigset_t *mask) {
    struct swco_task *task = swco_rt_hooked_task();
    if (!task || mask ||
        (timeout && (!is_valid_timespec(timeout) || !(timeout->tv_sec || timeout->tv_nsec)))) {
        return NEXT(ppoll)(fds, count, timeout, mask);
    }
    uint64_t deadline = timeout ? deadline_in(timeout->tv_sec, timeout->tv_nsec) : NO_DEADLINE;
    return swco_rt_poll_until(task, fds, count, deadline);
}

enum { SETS = 3 };
static const short asked[SETS] = {POLLIN, POLLOUT, POLLPRI};
static const short counted[SETS] = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};

static nfds_t list_members(int limit, fd_set *const sets[SETS], struct pollfd *fds) {
    nfds_t count = 0;
    for (int fd = 0; fd < limit; fd++) {
        int events = 0;
        for (int set = 0; set < SETS; set++) {
            events |= sets[set] && FD_ISSET(fd, sets[set]) ? asked[set] : 0;
        }
        if (events) {
            fds[count++] = (struct pollfd){.fd = fd, .events = (short)events};
        }
    }
    return count;
}

static bool is_selected(const struct pollfd *entry, int set) {
    return (entry->events & asked[set]) && (entry->revents & counted[set]);
}

static int wait_for_selection(struct swco_task *task, struct pollfd *fds, nfds_t count,
                              uint64_t deadline) {
    int selected = 0;
    while (!selected) {
        int ready = swco_rt_poll_until(task, fds, count, deadline);
        if (ready <= 0) {
            return ready;
        }
        for (nfds_t i = 0; i < count; i++) {
            if (fds[i].revents & POLLNVAL) {
                errno = EBADF;
                return -1;
            }
            int hits = is_selected(&fds[i], 0) + is_selected(&fds[i], 1) + is_selected(&fds[i], 2);
            /* A hang-up that select does not count would wake the poll for ever. */
            fds[i].fd = fds[i].revents && !hits ? -1 : fds[i].fd;
            selected += hits;
        }
    }
    return selected;
}

static void store_selection(fd_set *members, int set, int limit, const struct pollfd *fds,
                            nfds_t count) {
    for (int fd = 0; fd < limit; fd++) {
        FD_CLR(fd, members);
    }
    for (nfds_t i = 0; i < count; i++) {
        if (is_selected(&fds[i], set)) {
            FD_SET(fds[i].fd, members);
        }
    }
}

int select(int limit, fd_set *reads, fd_set *writes, fd_set *exceptions, struct timeval *timeout) {
    struct swco_task *task = swco_rt_hooked_task();
    if (!task || limit < 0 || limit > FD_SETSIZE ||
        (timeout &&
         (timeout->tv_sec < 0 || timeout->tv_usec < 0 || !(timeout->tv_sec || timeout->tv_usec)))) {
        return NEXT(select)(limit, reads, writes, exceptions, timeout);
    }
    struct pollfd *fds = calloc(limit + 1, sizeof *fds);
    if (!fds) {
        return -1;
    }
    fd_set *const sets[SETS] = {reads, writes, exceptions};
    nfds_t count = list_members(limit, sets, fds);
    uint64_t deadline =
        timeout ? deadline_in(timeout->tv_sec, timeout->tv_usec * NS_PER_US) : NO_DEADLINE;
    task->scratch = fds;
    task->drop_scratch = free;
    int selected = wait_for_selection(task, fds, count, deadline);
    task->scratch = NULL;
    for (int set = 0; set < SETS && selected >= 0; set++) {
        if (sets[set]) {
            store_selection(sets[set], set, limit, fds, count);
        }
    }
    if (timeout) {
        struct timespec left = time_until(deadline);
        *timeout = (struct timeval){left.tv_sec, left.tv_nsec / (long)NS_PER_US};
    }
    free(fds);
    return selected;
}
