/* Reading a file that cannot be asked not to wait. Being ready proves little: another reader may be
 * quicker, and a terminal may wait for more. So a helper thread makes the call itself. */
#ifndef SWCO_HOOKS_DEVICE_H
#define SWCO_HOOKS_DEVICE_H

#include "blocking.h"

#include <sys/uio.h>

struct fd_path {
    char text[sizeof "/proc/self/fd/2147483647"];
};

/* Safe in a signal handler. */
struct fd_path swco_rt_path_of(int fd);

ssize_t swco_rt_read_on_helper(int fd, const struct iovec *parts, int count);

/* Waits in the scheduler first, so that a helper is seldom held for long. */
ssize_t swco_rt_read_device(struct blocking *call, const struct iovec *parts, int count);

#endif
