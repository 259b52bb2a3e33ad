/* Descriptors. Each turn asks the kernel about all the entries that tasks wait for. */
#include "runtime.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

static bool lost_to_kernel[FD_SETSIZE];

static void wait_in_select(struct pollfd *all, int count, int timeout_ms) {
    fd_set in = {0}, out = {0};
    int limit = 0;
    for (struct pollfd *entry = all; entry < all + count; entry++) {
        if (entry->events & POLLIN) {
            FD_SET(entry->fd, &in);
        }
        if (entry->events & POLLOUT) {
            FD_SET(entry->fd, &out);
        }
        limit = entry->fd < limit ? limit : entry->fd + 1;
    }
    struct timeval time = {timeout_ms / 1000, timeout_ms % 1000 * 1000};
    select(limit, &in, &out, NULL, timeout_ms < 0 ? NULL : &time);
    for (struct pollfd *entry = all; entry < all + count; entry++) {
        entry->revents = entry->events & ((FD_ISSET(entry->fd, &in) ? POLLIN : 0) |
                                          (FD_ISSET(entry->fd, &out) ? POLLOUT : 0));
    }
}

/* hooks.c replaces poll. `all` has room for one more. */
static void wait_in_poll(struct pollfd *all, int count, int timeout_ms) {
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
    plain_poll(all, count, timeout_ms);
}

static bool is_watched(const struct pollfd *all, int count, int index, int fd) {
    for (int i = 0; PLANTED(one_waiter_a_descriptor) && i < count; i++) {
        if (all[i].fd == fd) {
            return false;
        }
    }
    return !lost_to_kernel[fd] && !(PLANTED(only_first_entry_watched) && index > 0);
}

void await_descriptors(int timeout_ms) {
    struct pollfd all[MOST_TASKS * MOST_ENTRIES + 1];
    struct {
        struct task *task;
        int index;
    } owners[MOST_TASKS * MOST_ENTRIES];
    int count = 0;
    for (struct task *task = tasks; task < tasks + MOST_TASKS; task++) {
        for (int i = 0; task->state == WAITING && i < task->entry_count; i++) {
            if (is_watched(all, count, i, task->entries[i].fd)) {
                owners[count].task = task;
                owners[count].index = i;
                all[count++] = task->entries[i];
            }
        }
    }
    (PLANTED(waits_in_select) ? wait_in_select : wait_in_poll)(all, count, timeout_ms);
    for (int i = 0; i < count; i++) {
        struct task *task = owners[i].task;
        if (all[i].revents != 0) {
            struct pollfd *entries =
                PLANTED(result_written_to_stack) ? task->callers_entries : task->entries;
            entries[owners[i].index].revents = all[i].revents;
            wake(task);
        }
    }
}

int sc_poll(struct pollfd *fds, int count, int timeout_ms) {
    for (int i = 0; i < count; i++) {
        fds[i].revents = 0;
        running->entries[i] = fds[i];
    }
    running->entry_count = count;
    running->callers_entries = fds;
    park(timeout_ms);
    running->entry_count = 0;
    int ready = 0;
    for (int i = 0; i < count; i++) {
        fds[i].revents |= running->entries[i].revents;
        ready += fds[i].revents != 0;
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
