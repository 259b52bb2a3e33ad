/* Programs built with _FORTIFY_SOURCE call these names, and libc's own would bypass the hooks. */
#include "next.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
_Noreturn void __chk_fail(void);

static void require_room(size_t needed, size_t room) {
    if (needed > room) {
        __chk_fail();
    }
}

#ifndef ONLY_TIMED_HOOKS
const char swco_rt_fortified_anchor = 0;

ssize_t __read_chk(int fd, void *buffer, size_t size, size_t room) {
    require_room(size, room);
    return read(fd, buffer, size);
}

ssize_t __recv_chk(int fd, void *buffer, size_t size, size_t room, int flags) {
    require_room(size, room);
    return recv(fd, buffer, size, flags);
}

ssize_t __recvfrom_chk(int fd, void *buffer, size_t size, size_t room, int flags,
                       struct sockaddr *address, socklen_t *address_size) {
    require_room(size, room);
    return recvfrom(fd, buffer, size, flags, address, address_size);
}

int __poll_chk(struct pollfd *fds, nfds_t count, int timeout_ms, size_t room) {
    require_room(count, room / sizeof *fds);
    return poll(fds, count, timeout_ms);
}
#endif

int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                const sigset_t *mask, size_t room) {
    require_room(count, room / sizeof *fds);
    return ppoll(fds, count, timeout, mask);
}
// NOLINTEND(bugprone-reserved-identifier)
