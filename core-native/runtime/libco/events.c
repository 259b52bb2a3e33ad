/* libco's event loop, condition variables and hook switches. */
#include "../scheduler/gnu_source.h"

#include "routine.h"
#include "swco_hooks.h"

#include <string.h>

/* libco's users count on their callback to notice outside work within this time. */
enum { TICK_MS = 1 };

/* A thread has one loop, so the handle carries nothing. */
struct stCoEpoll_t {
    char unused;
};

stCoEpoll_t *co_get_epoll_ct(void) {
    static _Thread_local stCoEpoll_t loop;
    return &loop;
}

int co_poll(stCoEpoll_t *loop, struct pollfd *fds, nfds_t count, int timeout_ms) {
    (void)loop;
    return swco_task_self() ? swco_poll(fds, count, timeout_ms) : poll(fds, count, timeout_ms);
}

void co_eventloop(stCoEpoll_t *loop, pfn_co_eventloop_t tick, void *arg) {
    (void)loop;
    struct scheduler *scheduler = swco_rt_start_scheduler();
    if (!scheduler) {
        swco_rt_libco_abort(__func__, strerror(errno));
    }
    do {
        swco_rt_run_turn(scheduler, tick ? TICK_MS : -1);
    } while (!tick || tick(arg) != -1);
}

stCoCond_t *co_cond_alloc(void) {
    swco_cond *cond = NULL;
    swco_cond_create(&cond);
    return (stCoCond_t *)cond;
}

int co_cond_free(stCoCond_t *cond) {
    return swco_cond_destroy((swco_cond *)cond);
}

int co_cond_signal(stCoCond_t *cond) {
    swco_cond_signal((swco_cond *)cond);
    return 0;
}

int co_cond_broadcast(stCoCond_t *cond) {
    swco_cond_broadcast((swco_cond *)cond);
    return 0;
}

int co_cond_timedwait(stCoCond_t *cond, int timeout_ms) {
    int saved_errno = errno;
    if (swco_cond_wait((swco_cond *)cond, timeout_ms > 0 ? timeout_ms : -1) != 0 &&
        errno != ETIMEDOUT) {
        return -1;
    }
    errno = saved_errno;
    return 0;
}

void co_enable_hook_sys(void) {
    if (swco_task_self() && swco_hooks_enable(true) != 0) {
        swco_rt_libco_abort(__func__, "the hooks cannot work");
    }
}

void co_disable_hook_sys(void) {
    if (swco_task_self()) {
        swco_hooks_enable(false);
    }
}

bool co_is_enable_sys_hook(void) {
    return swco_hooks_enabled();
}

int co_accept(int fd, struct sockaddr *address, socklen_t *address_size) {
    return accept(fd, address, address_size);
}
