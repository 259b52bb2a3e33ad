/* The definitions that the hooks stand in front of. Include this first. */
#ifndef SWCO_HOOKS_NEXT_H
#define SWCO_HOOKS_NEXT_H

/* These would rename or inline the very functions that the hooks define. */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS

/* A file that needs 64-bit times and offsets on a 32-bit CPU asks for them. */
#ifdef WIDE_LIBC_TYPES
#define _FILE_OFFSET_BITS 64 // NOLINT(bugprone-reserved-identifier)
#define _TIME_BITS 64        // NOLINT(bugprone-reserved-identifier)
#endif

#include "../scheduler/gnu_source.h"

#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/* Whether libc has second names for programs built with _TIME_BITS=64. */
#define TWO_TIME_SIZES (__TIMESIZE == 32 && __GLIBC_MINOR__ >= 34)

/* clang-format off */
#if TWO_TIME_SIZES
#define TIME64_FUNCTIONS(X)                                                                        \
    X(__recvmsg64) X(__recvmmsg64) X(__sendmmsg64)                                                 \
    X(__ppoll64) X(__select64) X(__nanosleep64) X(__clock_nanosleep_time64)
#else
#define TIME64_FUNCTIONS(X)
#endif

#if __GLIBC_MINOR__ >= 34
#define RANGE_FUNCTIONS(X) X(close_range) X(closefrom)
#else
#define RANGE_FUNCTIONS(X)
#endif

#define HOOKED_FUNCTIONS(X)                                                                        \
    X(read) X(readv) X(recv) X(recvfrom) X(recvmsg) X(recvmmsg)                                    \
    X(write) X(writev) X(send) X(sendto) X(sendmsg) X(sendmmsg)                                    \
    X(accept) X(accept4) X(connect)                                                                \
    X(poll) X(ppoll) X(select) X(sleep) X(usleep) X(nanosleep) X(clock_nanosleep)                  \
    X(close) X(fclose) X(dup) X(dup2) X(dup3) X(fcntl) X(fcntl64) X(ioctl) X(setsockopt)           \
    X(socket) X(socketpair) X(pipe) X(pipe2) RANGE_FUNCTIONS(X) TIME64_FUNCTIONS(X)                \
    X(getaddrinfo) X(getnameinfo) X(gethostbyname) X(gethostbyname2) X(gethostbyaddr)              \
    X(gethostbyname_r) X(gethostbyname2_r) X(gethostbyaddr_r)

#define HOOK_FILES(X)                                                                              \
    X(batches) X(connect) X(descriptors) X(fortified) X(listener) X(polling) X(read_write)          \
    X(sleeps) X(time64) X(lookups) X(host_lookups)
/* clang-format on */

#define DECLARE_ANCHOR(name) extern const char swco_rt_##name##_anchor;
HOOK_FILES(DECLARE_ANCHOR)

#define AS_ENUMERATOR(name) NEXT_##name,
enum next_function { HOOKED_FUNCTIONS(AS_ENUMERATOR) NEXT_FUNCTION_COUNT };

typedef void (*any_function)(void);
any_function swco_rt_next(enum next_function function);

/* Whether all code in the process reaches the hooks. If not, says so on standard error, once. */
bool swco_rt_hooks_are_reached(void);
/* The hook of poll gives 1 for this array, and libc's gives 0. */
extern struct pollfd swco_rt_probe;

#define NEXT(name) ((__typeof__(&(name)))swco_rt_next(NEXT_##name))

/* Gives a hook its second name, where libc's two names are one function. */
#if __has_attribute(copy)
#define TIME64_ALIAS(name, second)                                                                 \
    __typeof__(name)(second) __attribute__((alias(#name), copy(name)))
#else
#define TIME64_ALIAS(name, second) __typeof__(name)(second) __attribute__((alias(#name)))
#endif

#endif
