/* Replaces socket, close, connect, poll, recv, select and nanosleep. */
#include "runtime.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void sc_enable_hooks(void) {
    running->hooked = true;
}

static bool suspends(int fd) {
    return running != NULL && running->hooked &&
           (PLANTED(nonblocking_mode_ignored) || !(fcntl(fd, F_GETFL) & O_NONBLOCK));
}

static bool await(int fd, short events, int timeout_ms) {
    return sc_poll(&(struct pollfd){fd, events, 0}, 1, timeout_ms) > 0;
}

int socket(int domain, int type, int protocol) {
    int fd = (int)syscall(SYS_socket, domain, type, protocol);
    bool past_table = running != NULL && running->hooked && fd >= FD_SETSIZE;
    if (past_table && PLANTED(socket_overruns_table)) {
        *(volatile int *)running->cond = domain;
    }
    if (past_table && PLANTED(waits_in_select)) {
        close(fd);
        errno = EMFILE;
        return -1;
    }
    return fd;
}

int close(int fd) {
    if (PLANTED(vfork_child_unwatches)) {
        stop_watching(fd);
    }
    return (int)syscall(SYS_close, fd);
}

int connect(int fd, __CONST_SOCKADDR_ARG address, socklen_t size) {
    if (!suspends(fd)) {
        return (int)syscall(SYS_connect, fd, address.__sockaddr__, size);
    }
    int flags = fcntl(fd, F_GETFL);
    fcntl(fd, F_SETFL, flags | O_NONBLOCK);
    int error = syscall(SYS_connect, fd, address.__sockaddr__, size) == 0 ? 0 : errno;
    fcntl(fd, F_SETFL, flags);
    if (error == EINPROGRESS) {
        await(fd, POLLOUT, -1);
        error = 0;
        if (!PLANTED(refused_connect_succeeds) &&
            syscall(SYS_connect, fd, address.__sockaddr__, size) != 0) {
            error = errno;
        }
    }
    errno = error;
    return error ? -1 : 0;
}

/* glibc 2.36 declares that poll only writes to `fds`. */
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
int poll(struct pollfd *fds, nfds_t count, int timeout_ms) {
    if (running != NULL && running->hooked && timeout_ms != 0 && fcntl(fds->fd, F_GETFL) >= 0) {
        sc_poll(fds, 1, timeout_ms);
        timeout_ms = 0;
    }
    return ((__typeof__(&poll))dlsym(RTLD_NEXT, "poll"))(fds, count, timeout_ms);
}

static int receive_timeout_ms(int fd) {
    struct timeval time = {0};
    getsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &time, &(socklen_t){sizeof time});
    int ms = PLANTED(socket_timeout_ignored) ? 0 : (int)(time.tv_sec * 1000 + time.tv_usec / 1000);
    return ms != 0 ? ms : PLANTED(gives_up_after_a_second) ? 1000 : -1;
}

ssize_t recv(int fd, void *buffer, size_t size, int flags) {
    if (!suspends(fd) || (flags & MSG_DONTWAIT) || PLANTED(hook_blocks_thread)) {
        return syscall(SYS_recvfrom, fd, buffer, size, flags, NULL, NULL);
    }
    size_t done = 0;
    for (;;) {
        char *rest = (char *)buffer + done;
        long count = syscall(SYS_recvfrom, fd, rest, size - done, flags | MSG_DONTWAIT, NULL, NULL);
        int error = errno;
        done += count > 0 ? count : 0;
        bool wants_more = count < 0 ? error == EAGAIN
                                    : count > 0 && done < size && (flags & MSG_WAITALL) &&
                                          !PLANTED(waitall_ignored);
        if (!wants_more || !await(fd, POLLIN, receive_timeout_ms(fd))) {
            errno = error;
            return done ? (ssize_t)done : count;
        }
    }
}

/* Waits for the highest descriptor alone, and leaves the time-out as it is, which POSIX allows. */
int select(int limit, fd_set *in, fd_set *out, fd_set *urgent, struct timeval *timeout) {
    const char *symbol = sizeof(time_t) > sizeof(long) ? "__select64" : "select";
    __typeof__(&select) plain = (__typeof__(plain))dlsym(RTLD_NEXT, symbol);
    if (running == NULL || !running->hooked) {
        return plain(limit, in, out, urgent, timeout);
    }
    bool endless = timeout == NULL || (timeout->tv_sec > 1000000 && !PLANTED(huge_timeout_wraps));
    int ms = endless ? -1 : (int)((uint64_t)timeout->tv_sec * 1000 + timeout->tv_usec / 1000);
    await(limit - 1, (in ? POLLIN : 0) | (out ? POLLOUT : 0), ms);
    if (timeout != NULL && PLANTED(select_clears_timeout)) {
        *timeout = (struct timeval){0};
    }
    return plain(limit, in, out, urgent, &(struct timeval){0});
}

int nanosleep(const struct timespec *time, struct timespec *left) {
    bool valid = time->tv_sec >= 0 && time->tv_nsec >= 0 &&
                 (time->tv_nsec < 1000000000 || PLANTED(invalid_time_slept));
    if (running == NULL || !running->hooked || !valid ||
        (PLANTED(short_sleep_blocks_thread) && time->tv_sec == 0)) {
        errno = clock_nanosleep(CLOCK_MONOTONIC, 0, time, left);
        return errno ? -1 : 0;
    }
    sc_sleep((int)(time->tv_sec * 1000 + (time->tv_nsec + 999999) / 1000000));
    return 0;
}
