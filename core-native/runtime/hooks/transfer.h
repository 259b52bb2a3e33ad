/* A blocking read or write of any family, made out of attempts that never block. */
#ifndef SWCO_HOOKS_TRANSFER_H
#define SWCO_HOOKS_TRANSFER_H

#include "blocking.h"

#include <sys/socket.h>

struct transfer {
    struct blocking call;
    int flags;
    /* The buffers and address. A pointer from the program is not followed until the kernel has
     * accepted it, so that a bad one gives EFAULT. */
    struct msghdr *message;
    /* One buffer and no control data: recvfrom or sendto will do, and costs less. */
    bool simple;
    socklen_t *address_size;      /* For recvfrom. */
    __typeof__(&recvmsg) receive; /* libc's, for a receive that is not simple. */
};

/* May change errno on success. */
ssize_t swco_rt_socket_transfer(struct transfer *transfer);

/* readv or writev on anything but a socket. May change errno on success. */
ssize_t swco_rt_file_transfer(struct blocking *call, const struct iovec *parts, int count);

/* What is left of the buffer that holds byte `done`; empty if there is no such byte. */
static inline struct iovec part_from(const struct iovec *parts, size_t count, size_t done) {
    for (size_t i = 0; i < count; i++) {
        if (done < parts[i].iov_len) {
            return (struct iovec){(char *)parts[i].iov_base + done, parts[i].iov_len - done};
        }
        done -= parts[i].iov_len;
    }
    return (struct iovec){NULL, 0};
}

#endif
