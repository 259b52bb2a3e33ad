/* One thread's epoll instance, and its table of who waits for which descriptor.
 *
 * A descriptor has one registration, for the union of what its watches want. Normally that is
 * one-shot and renewed at each wait, which also reveals a number that now names another file. A
 * caller that sees every close passes an `identity` for the file instead: the registration then
 * stays, and later waits cost no system call. */
#ifndef SWCO_RT_POLLER_H
#define SWCO_RT_POLLER_H

#include "list.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/types.h>

enum { UNKNOWN_IDENTITY = 0, POLLER_BATCH = 1024 };

struct swco_task;

/* A watch stays linked until its task runs again, so a close after the wake-up still reaches it. */
struct watch {
    struct link link;
    struct swco_task *task;
    int fd;
    uint32_t events; /* poll(2) bits; 0 waits for a close alone. */
    uint32_t seen;
    bool linked;
    bool closed;
};

struct poller {
    int epoll_fd; /* -1 while there is no instance. */
    pid_t process;
    size_t watch_count;
    size_t capacity;
    struct descriptor *descriptors;
    void (*wake)(struct swco_task *task); /* May be called again for a task already woken. */
    struct epoll_event batch[POLLER_BATCH];
};

/* Functions that return int give 0, or -1 with errno. */

/* Makes sure of an epoll instance. A new one wakes every watcher, to register again. */
int swco_rt_poller_open(struct poller *poller);

/* Closes the instance, leaving its registrations to any process that shares it. */
void swco_rt_poller_abandon(struct poller *poller);

void swco_rt_poller_destroy(struct poller *poller);

/* The caller sets the watch's task, fd and events. */
int swco_rt_poller_watch(struct poller *poller, struct watch *watch, uint32_t identity);
void swco_rt_poller_unwatch(struct poller *poller, struct watch *watch);

/* Call before closing `fd`: marks its watches closed and wakes them. */
void swco_rt_poller_forget(struct poller *poller, int fd);

/* Waits in epoll and wakes the watchers of what is ready. A signal ends the wait early. */
int swco_rt_poller_wait(struct poller *poller, int timeout_ms);

#endif
