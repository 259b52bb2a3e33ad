/* One thread's epoll instance and the bell that it watches. The two are opened and closed together.
 */
#ifndef SWCO_RT_INSTANCE_H
#define SWCO_RT_INSTANCE_H

#include "inbox.h"

#include <stdint.h>
#include <sys/types.h>

/* The user data of the bell's events. */
#define BELL_TAG UINT64_MAX

struct instance {
    int epoll_fd; /* -1 while there is none. */
    pid_t process;
    struct inbox *inbox;
};

/* Returns 0, or -1 with errno. */
int swco_rt_instance_open(struct instance *instance);

/* Closes what is still ours, but for `spared`. Registrations stay for any process that shares them.
 */
void swco_rt_instance_close(struct instance *instance, int spared);

/* False if the program has closed either descriptor. Keeps errno. */
bool swco_rt_instance_is_intact(const struct instance *instance);

#endif
