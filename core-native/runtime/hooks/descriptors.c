/* The calls that make, close or reconfigure descriptors. They never wait; they are hooked in every
 * thread and coroutine so that what is remembered about a number stays true. */
#include "next.h"

#include "../scheduler/task.h"
#include "knowledge.h"
#include "listener.h"

#include <errno.h>
#include <stdarg.h>

const char swco_rt_descriptors_anchor = 0;

static void about_to_close(int fd) {
    swco_rt_forget_fd(fd);
    swco_rt_file_changed(fd);
}

static int made(int fd) {
    swco_rt_file_changed(fd);
    return fd;
}

static int made_pair(int result, const int *fds) {
    if (result == 0) {
        made(fds[0]);
        made(fds[1]);
    }
    return result;
}

int close(int fd) {
    about_to_close(fd);
    return NEXT(close)(fd);
}

int fclose(FILE *stream) {
    int saved_errno = errno;
    about_to_close(fileno(stream));
    errno = saved_errno;
    return NEXT(fclose)(stream);
}

static void about_to_replace(int source, int target) {
    if (source != target && NEXT(fcntl)(source, F_GETFD) >= 0) {
        about_to_close(target);
    }
}

int dup(int fd) {
    return made(NEXT(dup)(fd));
}

int dup2(int source, int target) {
    about_to_replace(source, target);
    return made(NEXT(dup2)(source, target));
}

int dup3(int source, int target, int flags) {
    if (!(flags & ~O_CLOEXEC)) {
        about_to_replace(source, target);
    }
    return made(NEXT(dup3)(source, target, flags));
}

int socket(int domain, int type, int protocol) {
    return made(NEXT(socket)(domain, type, protocol));
}

int socketpair(int domain, int type, int protocol, int fds[2]) {
    return made_pair(NEXT(socketpair)(domain, type, protocol, fds), fds);
}

int pipe(int fds[2]) {
    return made_pair(NEXT(pipe)(fds), fds);
}

int pipe2(int fds[2], int flags) {
    return made_pair(NEXT(pipe2)(fds, flags), fds);
}

/* Like libc, these read the optional argument as one pointer-sized word, given or not. */

int fcntl(int fd, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);

    if (command == F_GETFL) {
        return swco_rt_visible_flags(fd);
    }
    int result = NEXT(fcntl)(fd, command, argument);
    if (command == F_SETFL) {
        swco_rt_settings_changed();
    }
    return command == F_DUPFD || command == F_DUPFD_CLOEXEC ? made(result) : result;
}

/* The name that programs built with _FILE_OFFSET_BITS=64 call. */
int fcntl64(int fd, int command, ...) __attribute__((alias("fcntl")));

int ioctl(int fd, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);

    if (request != FIONBIO) {
        return NEXT(ioctl)(fd, request, argument);
    }
    swco_rt_unmark_listener(fd);
    int result = NEXT(ioctl)(fd, request, argument);
    swco_rt_settings_changed();
    return result;
}

int setsockopt(int fd, int level, int option, const void *value, socklen_t size) {
    int result = NEXT(setsockopt)(fd, level, option, value, size);
    if (level == SOL_SOCKET && (option == SO_RCVTIMEO || option == SO_SNDTIMEO)) {
        swco_rt_settings_changed();
    }
    return result;
}
