#include "gnu_source.h"

#include "instance.h"

#include "own_fd.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

int swco_rt_instance_open(struct instance *instance) {
    int epoll_fd = epoll_create1(EPOLL_CLOEXEC);
    int bell = epoll_fd < 0 ? -1 : eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    /* Each ring is an edge, so the bell is never read. */
    struct epoll_event event = {.events = EPOLLIN | EPOLLET, .data.u64 = BELL_TAG};
    if (bell < 0 || epoll_ctl(epoll_fd, EPOLL_CTL_ADD, bell, &event) != 0) {
        int error = errno;
        close(bell);
        close(epoll_fd);
        errno = error;
        return -1;
    }
    put_mark(epoll_fd);
    instance->inbox->mark = put_mark(bell);
    instance->inbox->bell = bell;
    instance->epoll_fd = epoll_fd;
    instance->process = getpid();
    return 0;
}

void swco_rt_instance_close(struct instance *instance, int spared) {
    int saved_errno = errno;
    const int fds[] = {instance->epoll_fd, swco_rt_inbox_take_bell(instance->inbox)};
    instance->epoll_fd = -1;
    for (int i = 0; i < 2; i++) {
        if (fds[i] >= 0 && fds[i] != spared && mark_of(fds[i]) == instance->inbox->mark) {
            close(fds[i]);
        }
    }
    errno = saved_errno;
}

bool swco_rt_instance_is_intact(const struct instance *instance) {
    int saved_errno = errno;
    pid_t mark = instance->inbox->mark;
    bool intact = mark_of(instance->epoll_fd) == mark && mark_of(instance->inbox->bell) == mark;
    errno = saved_errno;
    return intact;
}
