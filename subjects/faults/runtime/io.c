/* Descriptors. Each turn asks the kernel about all the entries that tasks wait for. */
#include "runtime.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

enum { MOST_NUMBERS = 1 << 18 };

#define USES_SELECT                                                                                \
    (PLANTED(waits_in_select) || PLANTED(waits_in_wide_select) ||                                  \
     PLANTED(select_skips_high_numbers) || PLANTED(interrupted_select_believed))

#define SHARES_WATCHES (PLANTED(child_takes_event) || PLANTED(vfork_child_unwatches))

static bool lost_to_kernel[MOST_NUMBERS];

/* Like a one-shot epoll set, which a child of fork shares with its parent. */
static bool *was_reported(const struct task *task) {
    static bool *flags;
    if (flags == NULL) {
        flags = mmap(NULL, MOST_TASKS, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    }
    return &flags[task - tasks];
}

void stop_watching(int fd) {
    for (struct task *task = tasks; task < tasks + MOST_TASKS; task++) {
        if (task->entry_count > 0 && task->entries[0].fd == fd) {
            *was_reported(task) = true;
        }
    }
}

/* Whether a library on epoll could wait for it. */
static bool epoll_has_room(int fd) {
    int set = epoll_create1(0);
    bool added = epoll_ctl(set, EPOLL_CTL_ADD, fd, &(struct epoll_event){0}) == 0;
    bool has_room = added || errno != ENOSPC;
    syscall(SYS_close, set);
    return has_room;
}

static fd_mask bit_of(int fd) {
    return (fd_mask)(1UL << fd % NFDBITS);
}

static int wait_in_select(struct pollfd *all, int count, int timeout_ms) {
    static fd_mask in[MOST_NUMBERS / NFDBITS], out[MOST_NUMBERS / NFDBITS];
    int limit = 0;
    for (struct pollfd *entry = all; entry < all + count; entry++) {
        if (entry->fd < FD_SETSIZE || !PLANTED(select_skips_high_numbers)) {
            in[entry->fd / NFDBITS] |= entry->events & POLLIN ? bit_of(entry->fd) : 0;
            out[entry->fd / NFDBITS] |= entry->events & POLLOUT ? bit_of(entry->fd) : 0;
            limit = entry->fd < limit ? limit : entry->fd + 1;
        }
    }
    struct timeval time = {timeout_ms / 1000, timeout_ms % 1000 * 1000};
    int ready = select(limit, (fd_set *)in, (fd_set *)out, NULL, timeout_ms < 0 ? NULL : &time);
    for (int i = 0; i < count && (ready >= 0 || PLANTED(interrupted_select_believed)); i++) {
        int fd = all[i].fd;
        all[i].revents = all[i].events & ((in[fd / NFDBITS] & bit_of(fd) ? POLLIN : 0) |
                                          (out[fd / NFDBITS] & bit_of(fd) ? POLLOUT : 0));
    }
    for (int i = 0; i < count; i++) {
        in[all[i].fd / NFDBITS] = out[all[i].fd / NFDBITS] = 0;
    }
    return ready;
}

/* hooks.c replaces poll. `all` has room for one more. */
static int wait_in_poll(struct pollfd *all, int count, int timeout_ms) {
    static int (*plain_poll)(struct pollfd *, nfds_t, int);
    static int timer;
    plain_poll = plain_poll ? plain_poll : (__typeof__(plain_poll))dlsym(RTLD_NEXT, "poll");
    if (PLANTED(waits_for_timerfd) && timeout_ms > 0) {
        timer = timer ? timer : timerfd_create(CLOCK_MONOTONIC, 0);
        struct itimerspec time = {.it_value = {timeout_ms / 1000, timeout_ms % 1000 * 1000000L}};
        timerfd_settime(timer, 0, &time, NULL);
        all[count++] = (struct pollfd){timer, POLLIN, 0};
        timeout_ms = -1;
    }
    return plain_poll(all, count, timeout_ms);
}

static bool repeats(const struct pollfd *entries, int index) {
    return index > 0 && entries[index].fd == entries[index - 1].fd;
}

static bool is_watched(const struct pollfd *all, int count, const struct task *task, int index) {
    int fd = task->entries[index].fd;
    if (fd < 0 && !PLANTED(negative_entry_indexes_table)) {
        return false;
    }
    if ((SHARES_WATCHES && *was_reported(task)) ||
        (PLANTED(child_forgets_waiters) && task->process != getpid())) {
        return false;
    }
    if (fd == 0 && PLANTED(number_zero_not_watched)) {
        return false;
    }
    if (fd < 0) {
        return *(volatile bool *)(intptr_t)fd;
    }
    if (PLANTED(repeated_entry_not_watched) && repeats(task->entries, index)) {
        return false;
    }
    for (int i = 0; PLANTED(one_waiter_a_descriptor) && i < count; i++) {
        if (all[i].fd == fd && !repeats(task->entries, index)) {
            return false;
        }
    }
    return !lost_to_kernel[fd] && !(PLANTED(only_first_entry_watched) && index > 0);
}

bool await_descriptors(int timeout_ms) {
    struct pollfd all[MOST_TASKS * MOST_ENTRIES + 1];
    struct {
        struct task *task;
        int index;
    } owners[MOST_TASKS * MOST_ENTRIES];
    int count = 0;
    for (struct task *task = tasks; task < tasks + MOST_TASKS; task++) {
        for (int i = 0; task->state == WAITING && i < task->entry_count; i++) {
            if (is_watched(all, count, task, i)) {
                owners[count].task = task;
                owners[count].index = i;
                all[count++] = task->entries[i];
            }
        }
    }
    bool completed = (USES_SELECT ? wait_in_select : wait_in_poll)(all, count, timeout_ms) >= 0;
    for (int i = 0; i < count; i++) {
        struct task *task = owners[i].task;
        if (!completed && PLANTED(interruption_reaches_poll)) {
            task->interrupted = true;
            wake(task);
        }
        if (all[i].revents != 0 && PLANTED(child_takes_event)) {
            *was_reported(task) = true;
        }
        if (all[i].revents != 0) {
            struct pollfd *entries =
                PLANTED(result_written_to_stack) ? task->callers_entries : task->entries;
            entries[owners[i].index].revents = all[i].revents;
            wake(task);
        }
    }
    return completed;
}

static bool refuses(const struct pollfd *fds, int count) {
    for (int i = 0; i < count; i++) {
        if ((PLANTED(waits_in_select) && fds[i].fd >= FD_SETSIZE) ||
            (PLANTED(repeated_entry_refused) && repeats(fds, i)) ||
            (PLANTED(failed_watch_refused) && !epoll_has_room(fds[i].fd))) {
            return true;
        }
    }
    return count > MOST_ENTRIES;
}

int sc_poll(struct pollfd *fds, int count, int timeout_ms) {
    if (PLANTED(long_poll_cut) && count > MOST_ENTRIES) {
        count = MOST_ENTRIES;
    }
    if (PLANTED(empty_poll_returns_at_once) && count == 0) {
        return 0;
    }
    if (PLANTED(stale_errno_believed) && errno == EINTR) {
        return -1;
    }
    if (PLANTED(failed_poll_called_timeout)) {
        void *volatile record = malloc(sizeof *fds);
        if (record == NULL) {
            return 0;
        }
        free(record);
    }
    if (SHARES_WATCHES) {
        *was_reported(running) = false;
    }
    running->process = PLANTED(child_forgets_waiters) ? getpid() : 0;
    if (refuses(fds, count)) {
        errno = EINVAL;
        return -1;
    }
    for (int i = 0; i < count; i++) {
        if (fds[i].fd >= 0 || !PLANTED(negative_entry_keeps_revents)) {
            fds[i].revents = 0;
        }
        if (PLANTED(failed_watch_ignored) && fds[i].fd >= 0) {
            lost_to_kernel[fds[i].fd] = !epoll_has_room(fds[i].fd);
        }
        running->entries[i] = (struct pollfd){fds[i].fd, fds[i].events, 0};
    }
    running->entry_count = count;
    running->callers_entries = fds;
    park(timeout_ms);
    running->entry_count = 0;
    if (running->interrupted) {
        running->interrupted = false;
        errno = EINTR;
        return -1;
    }
    int ready = 0;
    for (int i = 0; i < count; i++) {
        fds[i].revents |= running->entries[i].revents;
        if (PLANTED(repeated_entry_answered_once) && repeats(fds, i) && fds[i - 1].revents != 0) {
            fds[i].revents = 0;
        }
        ready += fds[i].revents != 0 && fds[i].fd >= 0;
        if (PLANTED(hang_up_not_reported)) {
            fds[i].revents &= fds[i].events;
        }
    }
    return ready;
}

static bool await_one(int fd, short events) {
    struct pollfd query = {fd, events, 0};
    bool open = errno == EAGAIN && sc_poll(&query, 1, -1) >= 0 && !(query.revents & POLLNVAL);
    errno = query.revents & POLLNVAL ? EBADF : errno;
    return open;
}

long sc_read(int fd, void *buffer, size_t size) {
    if (PLANTED(number_overruns_table) && fd >= FD_SETSIZE) {
        *(volatile int *)running->cond = 0;
    }
    if (PLANTED(empty_read_waits) && size == 0) {
        sc_poll(&(struct pollfd){fd, POLLIN, 0}, 1, -1);
    }
    fcntl(fd, F_SETFL, O_NONBLOCK);
    long count = syscall(SYS_read, fd, buffer, size);
    while (count < 0 && await_one(fd, POLLIN)) {
        count = syscall(SYS_read, fd, buffer, size);
        if (PLANTED(read_tries_only_twice)) {
            break;
        }
    }
    return count;
}

long sc_write(int fd, const void *buffer, size_t size) {
    fcntl(fd, F_SETFL, O_NONBLOCK);
    size_t done = 0;
    if (PLANTED(empty_write_sends_a_byte) && size == 0) {
        size = 1;
    }
    while (done < size) {
        const char *rest = (const char *)buffer + (PLANTED(write_restarts) ? 0 : done);
        long count = syscall(SYS_write, fd, rest, size - done);
        if (count < 0 && !await_one(fd, POLLOUT)) {
            return done ? (long)done : -1;
        }
        done += count > 0 ? count : 0;
        if (PLANTED(short_write_called_whole) && count > 0) {
            done = size;
        }
    }
    return (long)size;
}

int sc_close(int fd) {
    for (struct task *task = tasks; task < tasks + MOST_TASKS; task++) {
        for (int i = 0; i < task->entry_count && !PLANTED(waiter_outlives_close); i++) {
            if (task->entries[i].fd == fd && PLANTED(close_refused_under_waiter)) {
                errno = EBUSY;
                return -1;
            }
            if (task->entries[i].fd == fd) {
                task->entries[i].revents = POLLNVAL;
                wake(task);
                /* Like a cache that holds the number to be in an epoll set still. */
                lost_to_kernel[fd] = PLANTED(registration_outlives_close);
            }
        }
    }
    return close(fd);
}
