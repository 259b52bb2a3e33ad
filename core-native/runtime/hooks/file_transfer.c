#include "next.h"

#include "transfer.h"

#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>

/* Held while a pipe is non-blocking for one call, so that no other thread takes that for the
 * program's own setting. Recursive, because a SIGPIPE handler may write. */
static pthread_mutex_t flags_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void renew_lock(void) {
    flags_lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

__attribute__((constructor)) static void renew_lock_after_fork(void) {
    pthread_atfork(NULL, NULL, renew_lock);
}

static ssize_t plain(const struct blocking *call, const struct iovec *parts, int count) {
    bool reading = call->direction == POLLIN;
    if (count == 1) {
        return reading ? NEXT(read)(call->fd, parts->iov_base, parts->iov_len)
                       : NEXT(write)(call->fd, parts->iov_base, parts->iov_len);
    }
    return reading ? NEXT(readv)(call->fd, parts, count) : NEXT(writev)(call->fd, parts, count);
}

static ssize_t attempt_on_pipe(const struct blocking *call, const struct iovec *parts, int count) {
    ssize_t result = call->direction == POLLIN ? preadv2(call->fd, parts, count, -1, RWF_NOWAIT)
                                               : pwritev2(call->fd, parts, count, -1, RWF_NOWAIT);
    if (result >= 0 || (errno != EOPNOTSUPP && errno != ENOSYS)) {
        return result;
    }
    /* Named pipes, Linux before 6.4 and QEMU lack RWF_NOWAIT. Polling first is no substitute: a
     * pipe that polls as full can still take a small write. */
    pthread_mutex_lock(&flags_lock);
    int flags = NEXT(fcntl)(call->fd, F_GETFL);
    NEXT(fcntl)(call->fd, F_SETFL, flags | O_NONBLOCK);
    result = plain(call, parts, count);
    int error = errno;
    NEXT(fcntl)(call->fd, F_SETFL, flags);
    pthread_mutex_unlock(&flags_lock);
    errno = error;
    return result;
}

static ssize_t pipe_transfer(struct blocking *call, const struct iovec *parts, int count) {
    size_t done = 0;
    for (struct iovec rest = part_from(parts, count, 0); rest.iov_len;
         rest = part_from(parts, count, done)) {
        ssize_t moved =
            done ? attempt_on_pipe(call, &rest, 1) : attempt_on_pipe(call, parts, count);
        if (moved >= 0 && call->direction == POLLIN) {
            return moved;
        }
        if (moved >= 0) {
            done += moved;
        } else if (errno != EAGAIN || !swco_rt_block(call)) {
            return done ? (ssize_t)done : -1;
        }
    }
    return (ssize_t)done;
}

/* Terminals, eventfd and the like: the plain call, once it is ready. */
static ssize_t device_transfer(struct blocking *call, const struct iovec *parts, int count) {
    struct pollfd query = {.fd = call->fd, .events = call->direction};
    while (NEXT(poll)(&query, 1, 0) == 0) {
        if (!swco_rt_block(call)) {
            return -1;
        }
    }
    return plain(call, parts, count);
}

static bool can_block(const struct blocking *call) {
    pthread_mutex_lock(&flags_lock);
    int flags = NEXT(fcntl)(call->fd, F_GETFL);
    pthread_mutex_unlock(&flags_lock);
    int wrong_way = call->direction == POLLIN ? O_WRONLY : O_RDONLY;
    return flags >= 0 && !(flags & O_NONBLOCK) && (flags & O_ACCMODE) != wrong_way;
}

ssize_t swco_rt_file_transfer(struct blocking *call, const struct iovec *parts, int count) {
    struct stat status;
    if (!part_from(parts, count, 0).iov_len || fstat(call->fd, &status) != 0 ||
        S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) || S_ISBLK(status.st_mode) ||
        !can_block(call)) {
        return plain(call, parts, count);
    }
    /* A write takes no turns: it may be a signal handler's, to a pipe or a terminal. */
    if (call->direction == POLLIN && !swco_rt_take_turns(call)) {
        return -1;
    }
    return S_ISFIFO(status.st_mode) ? pipe_transfer(call, parts, count)
                                    : device_transfer(call, parts, count);
}
