/* Waiting for descriptors. epoll only says when to look; poll(2) itself gives every answer. */
#include "gnu_source.h"

#include "task.h"

#include <stdlib.h>

/* What poll(2) can be asked for; other bits mean something else to epoll. */
enum {
    POLL_EVENTS =
        POLLIN | POLLPRI | POLLOUT | POLLRDNORM | POLLRDBAND | POLLWRNORM | POLLWRBAND | POLLRDHUP
};

void swco_rt_drop_watches(struct swco_task *task) {
    for (size_t i = 0; i < task->watch_count; i++) {
        swco_rt_poller_unwatch(&task->scheduler->poller, &task->watches[i]);
    }
    if (task->watches != &task->watch) {
        free(task->watches);
    }
    task->watches = NULL;
    task->watch_count = 0;
}

int swco_rt_wait_for_fd(struct swco_task *task, int fd, short events, uint32_t identity,
                        uint64_t deadline) {
    enum watch_kind kind = events == POLLIN    ? WATCH_READER
                           : events == POLLOUT ? WATCH_WRITER
                                               : WATCH_POLL;
    task->watch = (struct watch){.task = task, .fd = fd, .events = (uint16_t)events, .kind = kind};
    if (swco_rt_poller_watch(&task->scheduler->poller, &task->watch, identity) != 0) {
        return -1;
    }
    task->watches = &task->watch;
    task->watch_count = 1;
    int result = swco_rt_park(task, NULL, deadline);
    swco_rt_drop_watches(task);
    if (result != 0) {
        return -1;
    }
    return task->watch.closed ? fail_with(EBADF) : (int)task->watch.seen;
}

static int watch_all(struct swco_task *task, const struct pollfd *fds, nfds_t count) {
    task->watches = count > 1 ? malloc(count * sizeof *task->watches) : &task->watch;
    if (!task->watches) {
        return -1;
    }
    for (nfds_t i = 0; i < count; i++) {
        struct watch *watch = &task->watches[task->watch_count++];
        *watch = (struct watch){
            .task = task, .fd = fds[i].fd, .events = (fds[i].events & POLL_EVENTS) | POLLHUP};
        /* The last look found this number closed, so epoll would refuse it. */
        bool invalid = fds[i].revents & POLLNVAL;
        if (watch->fd >= 0 && !invalid &&
            swco_rt_poller_watch(&task->scheduler->poller, watch, UNKNOWN_IDENTITY) != 0) {
            return -1;
        }
    }
    return 0;
}

/* Counts the ready entries. A closed one's number may already belong to another file. */
static int collect(const struct swco_task *task, struct pollfd *fds, nfds_t count) {
    int ready = 0;
    do {
        ready = poll(fds, count, 0);
    } while (ready < 0 && errno == EINTR);
    for (size_t i = 0; ready >= 0 && i < task->watch_count; i++) {
        if (task->watches[i].closed) {
            ready += !fds[i].revents;
            fds[i].revents = POLLNVAL;
        }
    }
    return ready;
}

static int wait_once(struct swco_task *task, struct pollfd *fds, nfds_t count, uint64_t deadline) {
    bool waited = watch_all(task, fds, count) == 0 && swco_rt_park(task, NULL, deadline) == 0;
    int ready = waited ? collect(task, fds, count) : -1;
    swco_rt_drop_watches(task);
    return ready;
}

int swco_rt_poll_until(struct swco_task *task, struct pollfd *fds, nfds_t count,
                       uint64_t deadline) {
    int saved_errno = errno;
    int ready = collect(task, fds, count);
    if (ready > 0 && turn_is_over(task)) {
        ready = wait_once(task, fds, count, 0);
    }
    for (bool timed_out = false; ready == 0 && !timed_out; timed_out = task->timed_out) {
        ready = wait_once(task, fds, count, deadline);
    }
    if (ready >= 0) {
        errno = saved_errno;
    }
    return ready;
}

int swco_poll(struct pollfd *fds, nfds_t count, int64_t timeout_ms) {
    struct swco_task *task = swco_task_self();
    if (timeout_ms == 0) {
        return task ? collect(task, fds, count) : poll(fds, count, 0);
    }
    return task ? swco_rt_poll_until(task, fds, count, deadline_in_ms(timeout_ms))
                : fail_with(EPERM);
}
