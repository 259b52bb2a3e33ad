#include "next.h"

#include "blocking.h"

#include <errno.h>

const char swco_rt_connect_anchor = 0;

/* Returns 0 or the error. */
static int try_connect(int fd, int flags, const struct sockaddr *address, socklen_t size) {
    NEXT(fcntl)(fd, F_SETFL, flags | O_NONBLOCK);
    int error = NEXT(connect)(fd, address, size) == 0 ? 0 : errno;
    NEXT(fcntl)(fd, F_SETFL, flags);
    return error;
}

/* The outcome is collected by calling connect again. Unlike reading SO_ERROR, that leaves the
 * socket just as a blocking call does, so a later connect behaves the same too. */
int connect(int fd, const struct sockaddr *address, socklen_t size) {
    struct blocking call = {
        .task = swco_rt_hooked_task(), .fd = fd, .direction = POLLOUT, .is_socket = true};
    int saved_errno = errno;
    int domain = call.task ? swco_rt_socket_option(fd, SO_DOMAIN) : -1;
    int flags = domain < 0 ? -1 : NEXT(fcntl)(fd, F_GETFL);
    if (flags < 0 || (flags & O_NONBLOCK)) {
        errno = saved_errno;
        return NEXT(connect)(fd, address, size);
    }

    const int first_error = try_connect(fd, flags, address, size);
    int error = first_error;
    /* EAGAIN on a Unix socket is a full backlog, whose end epoll does not report. */
    while (error == EINPROGRESS || error == EALREADY || (error == EAGAIN && domain == AF_UNIX)) {
        if (!(error == EAGAIN ? swco_rt_nap(&call) : swco_rt_block(&call))) {
            errno = errno == EAGAIN ? first_error : errno;
            return -1;
        }
        error = try_connect(fd, flags, address, size);
        error = error == EISCONN && first_error == EINPROGRESS ? 0 : error; /* as SCTP says it */
    }
    errno = error ? error : saved_errno;
    return error ? -1 : 0;
}
