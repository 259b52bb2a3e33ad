/* The calls that make, close or reconfigure descriptors. They never wait; they are hooked in every
 * thread and coroutine so that what is remembered about a number stays true. */
#include "next.h"

#include "../scheduler/task.h"
#include "knowledge.h"
#include "listener.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>

const char swco_rt_descriptors_anchor = 0;

enum { RANGE_ONLY_MARKED = 4 }; /* CLOSE_RANGE_CLOEXEC, which older headers lack */

/* Whoever still waits for this number, waits for a file that was closed unseen. */
static int made(int fd) {
    swco_rt_retire_file(fd);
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
    swco_rt_retire_file(fd);
    return NEXT(close)(fd);
}

#if __GLIBC_MINOR__ >= 34
static void about_to_close_range(unsigned first, unsigned last) {
    swco_rt_forget_fds(first, last);
    swco_rt_all_files_changed();
}

int close_range(unsigned first, unsigned last, int flags) {
    if (!(flags & RANGE_ONLY_MARKED)) {
        about_to_close_range(first, last);
    }
    return NEXT(close_range)(first, last, flags);
}

void closefrom(int first) {
    about_to_close_range(first < 0 ? 0 : first, UINT_MAX);
    NEXT(closefrom)(first);
}
#endif

int fclose(FILE *stream) {
    int saved_errno = errno;
    swco_rt_retire_file(fileno(stream));
    errno = saved_errno;
    return NEXT(fclose)(stream);
}

static void about_to_replace(int source, int target) {
    if (source != target && NEXT(fcntl)(source, F_GETFD) >= 0) {
        swco_rt_retire_file(target);
    }
}

/* Other threads must learn of it after the fact too. */
static int replaced(int fd) {
    swco_rt_file_changed(fd);
    return fd;
}

int dup(int fd) {
    return made(NEXT(dup)(fd));
}

int dup2(int source, int target) {
    about_to_replace(source, target);
    return replaced(NEXT(dup2)(source, target));
}

int dup3(int source, int target, int flags) {
    if (!(flags & ~O_CLOEXEC)) {
        about_to_replace(source, target);
    }
    return replaced(NEXT(dup3)(source, target, flags));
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

static int control(__typeof__(&fcntl) next, int fd, int command, void *argument) {
    if (command == F_GETFL) {
        return swco_rt_visible_flags(fd);
    }
    int result = next(fd, command, argument);
    if (command == F_SETFL) {
        swco_rt_settings_changed();
    }
    return command == F_DUPFD || command == F_DUPFD_CLOEXEC ? made(result) : result;
}

/* Like libc, these read the optional argument as one pointer-sized word, given or not. */

int fcntl(int fd, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return control(NEXT(fcntl), fd, command, argument);
}

/* What programs built with _FILE_OFFSET_BITS=64 call. On a 32-bit CPU its locks are wider. */
int fcntl64(int fd, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return control(NEXT(fcntl64), fd, command, argument);
}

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

static bool is_timeout(int option) {
#if TWO_TIME_SIZES
    if (option == SO_RCVTIMEO_NEW || option == SO_SNDTIMEO_NEW) {
        return true;
    }
#endif
    return option == SO_RCVTIMEO || option == SO_SNDTIMEO;
}

int setsockopt(int fd, int level, int option, const void *value, socklen_t size) {
    int result = NEXT(setsockopt)(fd, level, option, value, size);
    if (level == SOL_SOCKET && is_timeout(option)) {
        swco_rt_settings_changed();
    }
    return result;
}

#if TWO_TIME_SIZES
// NOLINTBEGIN(bugprone-reserved-identifier)
TIME64_ALIAS(fcntl64, __fcntl_time64);
TIME64_ALIAS(ioctl, __ioctl_time64);
TIME64_ALIAS(setsockopt, __setsockopt64);
// NOLINTEND(bugprone-reserved-identifier)
#endif
