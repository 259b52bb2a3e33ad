/* Reads and writes on pipes and devices. Their flags are shared with other threads and processes,
 * so nothing here changes them. A signal handler may write, so that path takes no lock and no
 * memory. */
#define WIDE_LIBC_TYPES /* or fstat fails on a large inode number, and after 2038 */
#include "next.h"

#include "device.h"
#include "transfer.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>

static ssize_t plain(int fd, short direction, const struct iovec *parts, int count) {
    bool reading = direction == POLLIN;
    if (count == 1) {
        return reading ? NEXT(read)(fd, parts->iov_base, parts->iov_len)
                       : NEXT(write)(fd, parts->iov_base, parts->iov_len);
    }
    return reading ? NEXT(readv)(fd, parts, count) : NEXT(writev)(fd, parts, count);
}

/* Named pipes, terminals, older kernels and QEMU lack RWF_NOWAIT. */
static ssize_t attempt_without_waiting(const struct blocking *call, const struct iovec *parts,
                                       int count) {
    ssize_t result = call->direction == POLLIN ? preadv2(call->fd, parts, count, -1, RWF_NOWAIT)
                                               : pwritev2(call->fd, parts, count, -1, RWF_NOWAIT);
    return result < 0 && errno == ENOSYS ? fail_with(EOPNOTSUPP) : result;
}

/* Polling first is no substitute for a pipe that does not block: another reader may be quicker, and
 * a pipe that polls as full can still take a small write. So the pipe is opened again, as ours
 * alone. */
static ssize_t attempt_on_pipe(struct blocking *call, int flags, const struct iovec *parts,
                               int count) {
    ssize_t result = attempt_without_waiting(call, parts, count);
    if (result >= 0 || errno != EOPNOTSUPP) {
        return result;
    }
    int access = (call->direction == POLLIN ? O_RDONLY : O_WRONLY) | O_NONBLOCK;
    int own = open(swco_rt_path_of(call->fd).text, access | O_CLOEXEC);
    if (own >= 0) {
        if (flags & O_DIRECT) {
            NEXT(fcntl)(own, F_SETFL, access | O_DIRECT);
        }
        result = plain(own, call->direction, parts, count);
        int error = errno;
        NEXT(close)(own);
        errno = error;
        return result;
    }
    if (!swco_rt_is_ready(call)) {
        return fail_with(EAGAIN);
    }
    if (call->direction == POLLIN) {
        return swco_rt_read_on_helper(call->fd, parts, count);
    }
    struct iovec first = part_from(parts, count, 0);
    return part_from(parts, count, PIPE_BUF).iov_len
               ? NEXT(write)(call->fd, first.iov_base,
                             first.iov_len < PIPE_BUF ? first.iov_len : PIPE_BUF)
               : plain(call->fd, POLLOUT, parts, count);
}

static ssize_t pipe_transfer(struct blocking *call, int flags, const struct iovec *parts,
                             int count) {
    size_t done = 0;
    for (struct iovec rest = part_from(parts, count, 0); rest.iov_len;
         rest = part_from(parts, count, done)) {
        ssize_t moved = done ? attempt_on_pipe(call, flags, &rest, 1)
                             : attempt_on_pipe(call, flags, parts, count);
        if (moved >= 0 && call->direction == POLLIN) {
            return moved;
        }
        if (moved >= 0) {
            done += moved;
        } else if (errno != EAGAIN || !swco_rt_block(call)) {
            if (!done) {
                return -1;
            }
            keep_cancellation(call->task);
            break;
        }
    }
    return (ssize_t)done;
}

/* Terminals, eventfd and the like. */
static ssize_t device_transfer(struct blocking *call, const struct iovec *parts, int count) {
    ssize_t result = 0;
    while ((result = attempt_without_waiting(call, parts, count)) < 0 && errno == EAGAIN) {
        if (!swco_rt_block(call)) {
            return -1;
        }
    }
    if (result >= 0 || errno != EOPNOTSUPP) {
        return result;
    }
    if (call->direction == POLLIN) {
        return swco_rt_read_device(call, parts, count);
    }
    while (!swco_rt_is_ready(call)) {
        if (!swco_rt_block(call)) {
            return -1;
        }
    }
    return plain(call->fd, POLLOUT, parts, count);
}

ssize_t swco_rt_file_transfer(struct blocking *call, const struct iovec *parts, int count) {
    struct stat status;
    bool may_wait = part_from(parts, count, 0).iov_len && fstat(call->fd, &status) == 0 &&
                    !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode) &&
                    !S_ISBLK(status.st_mode);
    int flags = may_wait ? NEXT(fcntl)(call->fd, F_GETFL) : -1;
    int wrong_way = call->direction == POLLIN ? O_WRONLY : O_RDONLY;
    if (flags < 0 || (flags & O_NONBLOCK) || (flags & O_ACCMODE) == wrong_way) {
        return plain(call->fd, call->direction, parts, count);
    }
    /* A write takes no turns: it may be a signal handler's, to a pipe or a terminal. */
    if (call->direction == POLLIN && !swco_rt_take_turns(call)) {
        return -1;
    }
    return S_ISFIFO(status.st_mode) ? pipe_transfer(call, flags, parts, count)
                                    : device_transfer(call, parts, count);
}
