#include "next.h"

#include "device.h"
#include "transfer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>

enum { MOST_BYTES = 1 << 20, MS_PER_VTIME = 100 };

/* With a descriptor and a buffer of its own, because the task's may be gone before the call ends.
 */
struct reading {
    int fd;
    size_t size;
    ssize_t result;
    char bytes[];
};

struct fd_path swco_rt_path_of(int fd) {
    struct fd_path path = {"/proc/self/fd/"};
    size_t end = strlen(path.text);
    for (int rest = fd / 10; rest; rest /= 10) {
        end++;
    }
    for (int rest = fd; end >= sizeof "/proc/self/fd"; rest /= 10) {
        path.text[end--] = (char)('0' + rest % 10);
    }
    return path;
}

static void read_plainly(void *arg) {
    struct reading *reading = arg;
    reading->result = NEXT(read)(reading->fd, reading->bytes, reading->size);
}

static void discard(void *arg) {
    struct reading *reading = arg;
    int saved_errno = errno;
    NEXT(close)(reading->fd);
    free(reading);
    errno = saved_errno;
}

ssize_t swco_rt_read_on_helper(int fd, const struct iovec *parts, int count) {
    size_t size = 0;
    for (int i = 0; i < count; i++) {
        size += parts[i].iov_len < MOST_BYTES - size ? parts[i].iov_len : MOST_BYTES - size;
    }
    struct reading *reading = malloc(sizeof *reading + size);
    int copy = reading ? NEXT(fcntl)(fd, F_DUPFD_CLOEXEC, 0) : -1;
    if (copy < 0) {
        free(reading);
        /* The file is ready, so this is likely not to wait. */
        return NEXT(readv)(fd, parts, count);
    }
    NEXT(dup3)(fd, copy, O_CLOEXEC); /* Only so does QEMU know the copy of an eventfd. */
    *reading = (struct reading){.fd = copy, .size = size};
    if (swco_call_blocking(read_plainly, discard, reading) != 0) {
        return -1;
    }
    ssize_t result = reading->result;
    for (ssize_t done = 0; done < result;) {
        struct iovec part = part_from(parts, count, done);
        size_t length =
            part.iov_len < (size_t)(result - done) ? part.iov_len : (size_t)(result - done);
        memcpy(part.iov_base, reading->bytes + done, length);
        done += (ssize_t)length;
    }
    discard(reading);
    return result;
}

/* It gives the signals of the thread that reads it. */
static bool is_signalfd(int fd) {
    static const char name[] = "anon_inode:[signalfd]";
    char found[sizeof name] = "";
    return readlink(swco_rt_path_of(fd).text, found, sizeof found - 1) > 0 &&
           strcmp(found, name) == 0;
}

/* VMIN and VTIME count only for a terminal in raw mode, and not for the master of a
 * pseudo-terminal. */
static bool is_raw_terminal(int fd, struct termios *settings) {
    unsigned number = 0;
    return tcgetattr(fd, settings) == 0 && !(settings->c_lflag & ICANON) &&
           NEXT(ioctl)(fd, TIOCGPTN, &number) != 0;
}

ssize_t swco_rt_read_device(struct blocking *call, const struct iovec *parts, int count) {
    struct termios settings;
    bool raw = is_raw_terminal(call->fd, &settings);
    if (raw && settings.c_cc[VMIN] == 0) {
        if (settings.c_cc[VTIME] == 0) {
            return NEXT(readv)(call->fd, parts, count);
        }
        call->started = true;
        call->deadline = deadline_in_ms((int64_t)settings.c_cc[VTIME] * MS_PER_VTIME);
    }
    /* poll waits for VMIN bytes, but a smaller read does not. */
    bool polls_late = raw && settings.c_cc[VMIN] > 1 && settings.c_cc[VTIME] == 0 &&
                      !part_from(parts, count, settings.c_cc[VMIN] - 1).iov_len;
    while (!polls_late && !swco_rt_is_ready(call)) {
        if (!swco_rt_block(call)) {
            return errno == EAGAIN ? 0 : -1;
        }
    }
    return !raw && is_signalfd(call->fd) ? NEXT(readv)(call->fd, parts, count)
                                         : swco_rt_read_on_helper(call->fd, parts, count);
}
