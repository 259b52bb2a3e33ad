/* The read, write, recv and send families. */
#include "next.h"

#include "transfer.h"

#include <errno.h>
#include <limits.h>

const char swco_rt_read_write_anchor = 0;

static ssize_t keeping_errno(int saved_errno, ssize_t result) {
    if (result >= 0) {
        errno = saved_errno;
    }
    return result;
}

static struct blocking socket_call(struct swco_task *task, int fd, short direction) {
    return (struct blocking){.task = task, .fd = fd, .direction = direction, .is_socket = true};
}

static ssize_t on_any_file(struct blocking call, const struct iovec *parts, int count) {
    int saved_errno = errno;
    struct msghdr message = {.msg_iov = (struct iovec *)parts, .msg_iovlen = count};
    struct transfer transfer = {
        .call = call, .message = &message, .simple = count == 1, .receive = NEXT(recvmsg)};
    ssize_t result = swco_rt_socket_transfer(&transfer);
    if (result < 0 && errno == ENOTSOCK) {
        call.is_socket = false;
        result = swco_rt_file_transfer(&call, parts, count);
    }
    return keeping_errno(saved_errno, result);
}

static ssize_t on_socket(struct transfer *transfer) {
    int saved_errno = errno;
    return keeping_errno(saved_errno, swco_rt_socket_transfer(transfer));
}

/* Other vectors return at once from the plain call. */
static bool is_valid_and_not_empty(const struct iovec *parts, int count) {
    if (!parts || count <= 0 || count > IOV_MAX) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (parts[i].iov_len > SSIZE_MAX) {
            return false;
        }
    }
    return part_from(parts, count, 0).iov_len > 0;
}

static struct swco_task *task_unless_dontwait(int flags) {
    return flags & MSG_DONTWAIT ? NULL : swco_rt_hooked_task();
}

/* With MSG_FASTOPEN a send is also a connect, which the plain call is left to make. */
static struct swco_task *sending_task(int flags) {
    return flags & MSG_FASTOPEN ? NULL : task_unless_dontwait(flags);
}

ssize_t read(int fd, void *buffer, size_t size) {
    struct swco_task *task = swco_rt_hooked_task();
    if (!task || !size || size > SSIZE_MAX) {
        return NEXT(read)(fd, buffer, size);
    }
    return on_any_file(socket_call(task, fd, POLLIN), &(struct iovec){buffer, size}, 1);
}

ssize_t write(int fd, const void *buffer, size_t size) {
    struct swco_task *task = swco_rt_hooked_task();
    if (!task || size > SSIZE_MAX) {
        return NEXT(write)(fd, buffer, size);
    }
    return on_any_file(socket_call(task, fd, POLLOUT), &(struct iovec){(void *)buffer, size}, 1);
}

ssize_t readv(int fd, const struct iovec *parts, int count) {
    struct swco_task *task = swco_rt_hooked_task();
    if (!task || !is_valid_and_not_empty(parts, count)) {
        return NEXT(readv)(fd, parts, count);
    }
    return on_any_file(socket_call(task, fd, POLLIN), parts, count);
}

ssize_t writev(int fd, const struct iovec *parts, int count) {
    struct swco_task *task = swco_rt_hooked_task();
    if (!task || !is_valid_and_not_empty(parts, count)) {
        return NEXT(writev)(fd, parts, count);
    }
    return on_any_file(socket_call(task, fd, POLLOUT), parts, count);
}

ssize_t recvfrom(int fd, void *buffer, size_t size, int flags, struct sockaddr *address,
                 socklen_t *address_size) {
    struct swco_task *task = task_unless_dontwait(flags);
    if (!task) {
        return NEXT(recvfrom)(fd, buffer, size, flags, address, address_size);
    }
    struct iovec part = {buffer, size};
    struct msghdr message = {.msg_name = address, .msg_iov = &part, .msg_iovlen = 1};
    return on_socket(&(struct transfer){.call = socket_call(task, fd, POLLIN),
                                        .flags = flags,
                                        .message = &message,
                                        .simple = true,
                                        .address_size = address_size});
}

ssize_t sendto(int fd, const void *buffer, size_t size, int flags, const struct sockaddr *address,
               socklen_t address_size) {
    struct swco_task *task = sending_task(flags);
    if (!task) {
        return NEXT(sendto)(fd, buffer, size, flags, address, address_size);
    }
    struct iovec part = {(void *)buffer, size};
    struct msghdr message = {.msg_name = (void *)address,
                             .msg_namelen = address_size,
                             .msg_iov = &part,
                             .msg_iovlen = 1};
    return on_socket(&(struct transfer){.call = socket_call(task, fd, POLLOUT),
                                        .flags = flags,
                                        .message = &message,
                                        .simple = true});
}

ssize_t recv(int fd, void *buffer, size_t size, int flags) {
    return swco_rt_hooked_task() ? recvfrom(fd, buffer, size, flags, NULL, NULL)
                                 : NEXT(recv)(fd, buffer, size, flags);
}

ssize_t send(int fd, const void *buffer, size_t size, int flags) {
    return swco_rt_hooked_task() ? sendto(fd, buffer, size, flags, NULL, 0)
                                 : NEXT(send)(fd, buffer, size, flags);
}

static ssize_t receive_message(__typeof__(&recvmsg) next, int fd, struct msghdr *message,
                               int flags) {
    struct swco_task *task = task_unless_dontwait(flags);
    if (!task) {
        return next(fd, message, flags);
    }
    return on_socket(&(struct transfer){.call = socket_call(task, fd, POLLIN),
                                        .flags = flags,
                                        .message = message,
                                        .receive = next});
}

ssize_t recvmsg(int fd, struct msghdr *message, int flags) {
    return receive_message(NEXT(recvmsg), fd, message, flags);
}

ssize_t sendmsg(int fd, const struct msghdr *message, int flags) {
    struct swco_task *task = sending_task(flags);
    if (!task) {
        return NEXT(sendmsg)(fd, message, flags);
    }
    return on_socket(&(struct transfer){.call = socket_call(task, fd, POLLOUT),
                                        .flags = flags,
                                        .message = (struct msghdr *)message});
}

#if TWO_TIME_SIZES
// NOLINTBEGIN(bugprone-reserved-identifier)
/* libc's widens the time stamps that come with a message. */
ssize_t __recvmsg64(int fd, struct msghdr *message, int flags) {
    return receive_message(NEXT(__recvmsg64), fd, message, flags);
}

TIME64_ALIAS(sendmsg, __sendmsg64);
// NOLINTEND(bugprone-reserved-identifier)
#endif
