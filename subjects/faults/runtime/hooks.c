/* Replaces connect, poll and recv. */
#include "runtime.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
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
