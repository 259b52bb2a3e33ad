/* One thread's table of who waits for which descriptor.
 *
 * A descriptor has one registration, for the union of what its watches want. Normally that is
 * one-shot and renewed at each wait, which also reveals a number that now names another file. A
 * caller that sees every close passes an `identity` for the file instead: the registration then
 * stays, and later waits cost no system call. */
#ifndef SWCO_RT_POLLER_H
#define SWCO_RT_POLLER_H

#include "instance.h"
#include "list.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/epoll.h>

enum { UNKNOWN_IDENTITY = 0, POLLER_BATCH = 1024 };

struct swco_task;

/* Every poll is woken. Readers and writers use up what is ready, so they are woken one at a time.
 */
enum watch_kind { WATCH_POLL, WATCH_READER, WATCH_WRITER, WATCH_KINDS };

/* A watch stays linked until its task runs again, so a close after the wake-up still reaches it. */
struct watch {
    struct link link;
    struct swco_task *task;
    int fd;
    uint32_t events; /* poll(2) bits; 0 waits for a close alone. */
    uint32_t seen;
    uint8_t kind;
    bool linked;
    bool closed;
};

struct poller {
    struct instance instance;
    size_t audited; /* The number at which the next audit begins. */
    size_t watch_count;
    size_t capacity;
    struct descriptor *descriptors;
    void (*wake)(struct swco_task *task); /* May be called again for a task already woken. */
    struct epoll_event batch[POLLER_BATCH];
};

/* Functions that return int give 0, or -1 with errno. */

/* Makes sure of an epoll instance. A new one wakes every watcher, to register again. */
int swco_rt_poller_open(struct poller *poller);

void swco_rt_poller_destroy(struct poller *poller);

/* The caller sets the watch's task, fd, events and kind. */
int swco_rt_poller_watch(struct poller *poller, struct watch *watch, uint32_t identity);
void swco_rt_poller_unwatch(struct poller *poller, struct watch *watch);

/* Call before closing `fd`: marks its watches closed and wakes them. */
void swco_rt_poller_forget(struct poller *poller, int fd);

/* epoll says nothing when a file is closed. This looks for such, among a bounded number of files.
 */
void swco_rt_poller_audit(struct poller *poller);

/* Waits in epoll and wakes the watchers of what is ready. A signal ends the wait early. */
void swco_rt_poller_wait(struct poller *poller, int timeout_ms);

#endif
