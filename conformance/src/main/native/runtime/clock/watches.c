/* Lets epoll refuse new descriptors, as it does at fs.epoll.max_user_watches. */
#include "replace.h"

#include <errno.h>
#include <sys/epoll.h>

static _Thread_local bool refusing __attribute__((tls_model("initial-exec")));

void sca_refuse_watches(bool refuse) {
    refusing = refuse;
}

int epoll_ctl(int set, int operation, int fd, struct epoll_event *event) {
    PLAIN(epoll_ctl);
    if (refusing && operation == EPOLL_CTL_ADD) {
        errno = ENOSPC;
        return -1;
    }
    return plain(set, operation, fd, event);
}
