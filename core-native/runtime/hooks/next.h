/* The definitions that the hooks stand in front of. Include this first. */
#ifndef SWCO_HOOKS_NEXT_H
#define SWCO_HOOKS_NEXT_H

/* These would rename or inline the very functions that the hooks define. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

#include "../scheduler/gnu_source.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/* clang-format off */
#define HOOKED_FUNCTIONS(X)                                                                        \
    X(read) X(readv) X(recv) X(recvfrom) X(recvmsg) X(recvmmsg)                                    \
    X(write) X(writev) X(send) X(sendto) X(sendmsg) X(sendmmsg)                                    \
    X(accept) X(accept4) X(connect)                                                                \
    X(poll) X(ppoll) X(select) X(sleep) X(usleep) X(nanosleep) X(clock_nanosleep)                  \
    X(close) X(fclose) X(dup) X(dup2) X(dup3) X(fcntl) X(ioctl) X(setsockopt)                      \
    X(socket) X(socketpair) X(pipe) X(pipe2)

#define HOOK_FILES(X)                                                                              \
    X(batches) X(connect) X(descriptors) X(fortified) X(listener) X(polling) X(read_write) X(sleeps)
/* clang-format on */

#define DECLARE_ANCHOR(name) extern const char swco_rt_##name##_anchor;
HOOK_FILES(DECLARE_ANCHOR)

#define AS_ENUMERATOR(name) NEXT_##name,
enum next_function { HOOKED_FUNCTIONS(AS_ENUMERATOR) NEXT_FUNCTION_COUNT };

typedef void (*any_function)(void);
any_function swco_rt_next(enum next_function function);

#define NEXT(name) ((__typeof__(&(name)))swco_rt_next(NEXT_##name))

#endif
