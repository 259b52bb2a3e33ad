#include "next.h"

#include "blocking.h"
#include "knowledge.h"
#include "listener.h"

#include <errno.h>

const char swco_rt_listener_anchor = 0;

enum { MARK = O_NONBLOCK | O_APPEND };

static bool is_listener(int fd) {
    int saved_errno = errno;
    bool listening = swco_rt_socket_option(fd, SO_ACCEPTCONN) > 0;
    errno = saved_errno;
    return listening;
}

static bool is_marked(int fd, int flags) {
    return flags >= 0 && (flags & MARK) == MARK && is_listener(fd);
}

int swco_rt_visible_flags(int fd) {
    int flags = NEXT(fcntl)(fd, F_GETFL);
    return is_marked(fd, flags) ? flags & ~MARK : flags;
}

bool swco_rt_unmark_listener(int fd) {
    int saved_errno = errno;
    int flags = NEXT(fcntl)(fd, F_GETFL);
    bool unmarked = is_marked(fd, flags) && NEXT(fcntl)(fd, F_SETFL, flags & ~MARK) == 0;
    errno = saved_errno;
    return unmarked;
}

static void mark_listener(int fd) {
    int flags = NEXT(fcntl)(fd, F_GETFL);
    if (flags >= 0 && !(flags & O_NONBLOCK) && is_listener(fd)) {
        NEXT(fcntl)(fd, F_SETFL, flags | MARK);
    }
}

static int accept_connection(int fd, struct sockaddr *address, socklen_t *size, int flags) {
    int saved_errno = errno;
    struct blocking call = {
        .task = swco_rt_hooked_task(), .fd = fd, .direction = POLLIN, .is_socket = true};
    if (call.task && !swco_rt_take_turns(&call)) {
        return -1;
    }
    for (;;) {
        if (call.task) {
            mark_listener(fd);
        }
        int connection =
            flags ? NEXT(accept4)(fd, address, size, flags) : NEXT(accept)(fd, address, size);
        if (connection >= 0) {
            swco_rt_retire_file(connection);
            errno = saved_errno;
            return connection;
        }
        if (errno != EAGAIN || !(call.task ? swco_rt_block(&call) : swco_rt_unmark_listener(fd))) {
            return -1;
        }
    }
}

int accept(int fd, struct sockaddr *address, socklen_t *size) {
    return accept_connection(fd, address, size, 0);
}

int accept4(int fd, struct sockaddr *address, socklen_t *size, int flags) {
    return accept_connection(fd, address, size, flags);
}
