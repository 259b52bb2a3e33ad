/* The libc calls that are compared, as a table: libc's own, or those that a program would get. */
#ifndef SCA_LIBC_H
#define SCA_LIBC_H

#include "runtime.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/* clang-format off */
#define SCA_CALLS(X)                                                                               \
    X(read) X(readv) X(recv) X(recvfrom) X(recvmsg)                                                \
    X(write) X(writev) X(send) X(sendto) X(sendmsg)                                                \
    X(socket) X(connect) X(accept) X(poll) X(usleep) X(fcntl) X(setsockopt) X(dup) X(close)      \
    X(select) X(nanosleep)
/* clang-format on */

#define SCA_ENUMERATOR(name) SCA_LIBC_##name,
enum sca_call { SCA_CALLS(SCA_ENUMERATOR) };
#define SCA_PLUS_ONE(name) +1 /* NOLINT(bugprone-macro-parentheses) */
enum { SCA_CALL_COUNT = SCA_CALLS(SCA_PLUS_ONE) };

#define SCA_MEMBER(name) __typeof__(&(name)) name; /* NOLINT(bugprone-macro-parentheses) */
struct sca_libc {
    SCA_CALLS(SCA_MEMBER)
    bool is_hooked[SCA_CALL_COUNT];
};

const struct sca_libc *sca_libc(bool plain);
bool sca_takes_flags(enum sca_call call);
/* Makes one of the first ten calls. The vectored ones get the buffer in two parts. */
ssize_t sca_transfer(const struct sca_libc *libc, enum sca_call call, int fd, void *buffer,
                     size_t size, int flags);

#endif
