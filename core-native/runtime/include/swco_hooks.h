/* Makes libc's blocking calls suspend a task instead of its thread. Needs a dynamic libc. */
#ifndef SWCO_HOOKS_H
#define SWCO_HOOKS_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Turns the hooks on or off for the running task; a task starts with them off. Returns 0, or -1
 * with errno: EPERM outside a task, or ENOTSUP if the program is linked so that its libraries
 * would miss the hooks, which is also explained on standard error. */
int swco_hooks_enable(bool enabled);
bool swco_hooks_enabled(void);

#ifdef __cplusplus
}
#endif

#endif
