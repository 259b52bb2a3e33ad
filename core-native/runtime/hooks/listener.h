/* accept has no flag for "do not wait", and another process may take a connection between a poll
 * and the call. So a task leaves its listener non-blocking, and the hooks hide that. O_APPEND,
 * which means nothing to a listener, marks the O_NONBLOCK as ours: being kept by the kernel, the
 * mark follows the socket through dup and fork. */
#ifndef SWCO_HOOKS_LISTENER_H
#define SWCO_HOOKS_LISTENER_H

#include <stdbool.h>

/* F_GETFL as the program should see it. */
int swco_rt_visible_flags(int fd);

/* Makes a marked listener block again. False if `fd` is not one. Keeps errno. */
bool swco_rt_unmark_listener(int fd);

#endif
