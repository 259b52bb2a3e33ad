#include "next.h"

#include "blocking.h"
#include "knowledge.h"
#include "listener.h"

#include <errno.h>

enum { LONGEST_NAP_SHIFT = 5 };

int swco_rt_socket_option(int fd, int option) {
    int value = 0;
    socklen_t size = sizeof value;
    return getsockopt(fd, SOL_SOCKET, option, &value, &size) == 0 ? value : -1;
}

bool swco_rt_is_ready(const struct blocking *call) {
    return NEXT(poll)(&(struct pollfd){.fd = call->fd, .events = call->direction}, 1, 0) != 0;
}

/* Finds the deadline. False if the descriptor does not block. */
static bool start(struct blocking *call) {
    call->deadline = NO_DEADLINE;
    if (call->is_socket && !swco_rt_blocks_for_ever(call->fd)) {
        if (swco_rt_visible_flags(call->fd) & O_NONBLOCK) {
            return false;
        }
        struct timeval timeout = {0};
        socklen_t size = sizeof timeout;
        int option = call->direction == POLLIN ? SO_RCVTIMEO : SO_SNDTIMEO;
        if (getsockopt(call->fd, SOL_SOCKET, option, &timeout, &size) == 0 &&
            (timeout.tv_sec || timeout.tv_usec)) {
            call->deadline = deadline_in(timeout.tv_sec, timeout.tv_usec * NS_PER_US);
        }
    }
    call->started = true;
    return true;
}

static bool may_wait(struct blocking *call) {
    if (call->expired || (!call->started && !start(call))) {
        errno = EAGAIN;
        return false;
    }
    return true;
}

static bool wait_until(struct blocking *call, short events, uint64_t deadline) {
    /* Only sockets are sure to be made and closed through the hooks. */
    uint32_t identity = call->is_socket ? swco_rt_identity(call->fd) : UNKNOWN_IDENTITY;
    int seen = swco_rt_wait_for_fd(call->task, call->fd, events, identity, deadline);
    call->expired = seen >= 0 && call->task->timed_out && deadline == call->deadline;
    call->woken_by_error = seen > 0 && !(seen & events);
    return seen >= 0;
}

bool swco_rt_nap(struct blocking *call) {
    if (!may_wait(call)) {
        return false;
    }
    unsigned shift = call->naps < LONGEST_NAP_SHIFT ? call->naps++ : LONGEST_NAP_SHIFT;
    uint64_t end = deadline_in(0, NS_PER_MS << shift);
    return wait_until(call, 0, end < call->deadline ? end : call->deadline);
}

bool swco_rt_block(struct blocking *call) {
    /* An error that did not end the call, such as a queued time stamp, would wake it for ever. */
    if (call->woken_by_error) {
        return swco_rt_nap(call);
    }
    return may_wait(call) && wait_until(call, call->direction, call->deadline);
}

bool swco_rt_take_turns(struct blocking *call) {
    if (!turn_is_over(call->task)) {
        return true;
    }
    if (call->is_socket && swco_rt_socket_option(call->fd, SO_TYPE) < 0) {
        return true; /* Tried as a socket first; its own path decides. */
    }
    call->task->calls_this_turn = 0;
    if (call->is_socket && (swco_rt_visible_flags(call->fd) & O_NONBLOCK)) {
        return true;
    }
    return swco_rt_wait_for_fd(call->task, call->fd, 0, UNKNOWN_IDENTITY, 0) >= 0 ||
           (errno != EBADF && errno != ECANCELED);
}
