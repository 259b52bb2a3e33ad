#include "next.h"

#include "knowledge.h"
#include "transfer.h"

#include <errno.h>

static bool is_stream(int fd) {
    return swco_rt_socket_option(fd, SO_TYPE) == SOCK_STREAM;
}

static bool is_unix(int fd) {
    return swco_rt_socket_option(fd, SO_DOMAIN) == AF_UNIX;
}

static int pending_events(int fd, short events) {
    struct pollfd query = {.fd = fd, .events = events};
    NEXT(poll)(&query, 1, 0);
    return query.revents;
}

static struct iovec rest_of(const struct transfer *transfer, size_t done) {
    return part_from(transfer->message->msg_iov, transfer->message->msg_iovlen, done);
}

static ssize_t attempt(const struct transfer *transfer) {
    int fd = transfer->call.fd;
    int flags = transfer->flags | MSG_DONTWAIT;
    struct msghdr *message = transfer->message;
    bool receiving = transfer->call.direction == POLLIN;
    if (!transfer->simple) {
        return receiving ? transfer->receive(fd, message, flags)
                         : NEXT(sendmsg)(fd, message, flags);
    }
    const struct iovec *buffer = message->msg_iov;
    if (receiving) {
        return NEXT(recvfrom)(fd, buffer->iov_base, buffer->iov_len, flags,
                              (struct sockaddr *)message->msg_name, transfer->address_size);
    }
    return NEXT(sendto)(fd, buffer->iov_base, buffer->iov_len, flags,
                        (const struct sockaddr *)message->msg_name, message->msg_namelen);
}

/* Some receives fail at once even on a blocking socket. */
static bool never_waits(const struct transfer *transfer) {
    int fd = transfer->call.fd;
    return transfer->call.direction == POLLIN &&
           (((transfer->flags & MSG_OOB) && is_stream(fd)) ||
            ((transfer->flags & MSG_ERRQUEUE) && !is_unix(fd)));
}

static ssize_t first_bytes(struct transfer *transfer) {
    struct blocking *call = &transfer->call;
    for (bool waited = false;; waited = true) {
        ssize_t count = attempt(transfer);
        if (count >= 0 || errno != EAGAIN || never_waits(transfer)) {
            return count;
        }
        /* An unconnected Unix socket polls as writable however full its target is. */
        bool blind = waited && call->direction == POLLOUT && transfer->message->msg_name;
        if (!(blind ? swco_rt_nap(call) : swco_rt_block(call))) {
            return -1;
        }
    }
}

/* A TCP call that has moved some bytes leaves a reset for the next call to report. */
static bool reset_is_next(const struct blocking *call) {
    if (pending_events(call->fd, 0) != (POLLERR | POLLHUP) || is_unix(call->fd)) {
        return false;
    }
    int unread = 0;
    return call->direction == POLLOUT || NEXT(ioctl)(call->fd, FIONREAD, &unread) != 0 || !unread;
}

static ssize_t remaining_bytes(struct transfer *transfer, size_t done) {
    struct blocking *call = &transfer->call;
    int flags = transfer->flags | MSG_DONTWAIT;
    for (struct iovec rest = rest_of(transfer, done); rest.iov_len && !reset_is_next(call);
         rest = rest_of(transfer, done)) {
        ssize_t count =
            call->direction == POLLIN
                ? NEXT(recv)(call->fd, rest.iov_base, rest.iov_len, flags)
                : NEXT(send)(call->fd, rest.iov_base, rest.iov_len, flags | MSG_NOSIGNAL);
        if (count > 0) {
            done += count;
        } else if (count == 0 || errno != EAGAIN) {
            break;
        } else if (!swco_rt_block(call)) {
            keep_cancellation(call->task);
            break;
        }
    }
    return (ssize_t)done;
}

/* MSG_PEEK with MSG_WAITALL: the bytes stay, so epoll cannot say when more have come. */
static ssize_t peek_at_all(struct transfer *transfer, ssize_t count) {
    struct blocking *call = &transfer->call;
    for (bool ended = false; !ended && count > 0 && rest_of(transfer, count).iov_len;) {
        if (!swco_rt_nap(call)) {
            keep_cancellation(call->task);
            break;
        }
        ended = pending_events(call->fd, POLLRDHUP) != 0;
        count = first_bytes(transfer);
    }
    return count;
}

static bool brought_descriptors(struct msghdr *message) {
    for (struct cmsghdr *item = CMSG_FIRSTHDR(message); item; item = CMSG_NXTHDR(message, item)) {
        if (item->cmsg_level == SOL_SOCKET && item->cmsg_type == SCM_RIGHTS) {
            return true;
        }
    }
    return false;
}

static ssize_t finish_receiving(struct transfer *transfer, ssize_t count) {
    int fd = transfer->call.fd;
    bool is_short = rest_of(transfer, count).iov_len > 0;
    swco_rt_note_drained(fd, is_short && !transfer->flags);
    if (!is_short || (transfer->flags & (MSG_WAITALL | MSG_OOB | MSG_ERRQUEUE)) != MSG_WAITALL ||
        !is_stream(fd) || brought_descriptors(transfer->message)) {
        return count;
    }
    if (transfer->flags & MSG_PEEK) {
        return is_unix(fd) ? count : peek_at_all(transfer, count);
    }
    return remaining_bytes(transfer, count);
}

ssize_t swco_rt_socket_transfer(struct transfer *transfer) {
    struct blocking *call = &transfer->call;
    bool receiving = call->direction == POLLIN;
    /* After a short read, waiting first saves a call that would fail. If the guess is wrong the
     * wait ends in the next turn, because registrations are level-triggered. */
    if (receiving && transfer->simple && !transfer->flags && swco_rt_seems_drained(call->fd)) {
        if (!swco_rt_block(call) && (errno == EBADF || errno == ECANCELED)) {
            return -1;
        }
    } else if (!swco_rt_take_turns(call)) {
        return -1;
    }

    ssize_t count = first_bytes(transfer);
    if (count <= 0) {
        return count;
    }
    return receiving ? finish_receiving(transfer, count) : remaining_bytes(transfer, count);
}
