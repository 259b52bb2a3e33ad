/* A task is a coroutine with its wait record. The record is on the heap, never on the task's
 * stack, which another task may be using. Functions that return int give -1 with errno. */
#ifndef SWCO_RT_TASK_H
#define SWCO_RT_TASK_H

#include "scheduler.h"
#include "swco_runtime.h"

#include <errno.h>

enum { CALLS_PER_TURN = 128 };

enum task_state { TASK_IDLE, TASK_READY, TASK_RUNNING, TASK_WAITING, TASK_FINISHED };

struct swco_task {
    struct link link;
    struct list *queue; /* Holds `link`: the ready queue, a list of waiters, or NULL. */
    struct scheduler *scheduler;
    swco *coroutine;
    uint64_t ready_in_turn;
    uint8_t state;
    bool timed_out; /* How the last wait ended. */
    bool cancelled; /* The wait that it is in, or else its next, must fail. */
    bool woken_by_cancel;
    bool spawned; /* Otherwise its owner resumes it by hand, as in libco. */
    bool joinable;
    bool has_joiner;
    bool hooked;
    uint8_t calls_this_turn;
    struct watch watch;
    struct timer timer;
    struct watch *watches; /* Of a poll: `watch`, or an array on the heap. */
    size_t watch_count;
    /* What the call that waits holds, given to `drop_scratch` if the task is stopped. */
    void *scratch;
    void (*drop_scratch)(void *scratch);
    void *host; /* The result of its latest gethostbyname. */
    swco_task_entry entry;
    void *value; /* The argument, and later the result. */
    struct list joiners;
};

static inline struct swco_task *task_at(struct link *link) {
    return CONTAINER_OF(link, struct swco_task, link);
}

static inline int fail_with(int error) {
    errno = error;
    return -1;
}

static inline struct swco_task *swco_rt_hooked_task(void) {
    struct swco_task *task = swco_task_self();
    return task && task->hooked ? task : NULL;
}

/* Counts a call that could have waited. True once the task should let the others run. */
static inline bool turn_is_over(struct swco_task *task) {
    if (task->calls_this_turn < CALLS_PER_TURN) {
        task->calls_this_turn++;
        return false;
    }
    return true;
}

/* For a call whose wait has just failed, but which succeeds in part: the next call must tell. */
static inline void keep_cancellation(struct swco_task *task) {
    task->cancelled |= errno == ECANCELED;
}

/* Makes an idle task in place. `shared` is NULL for a private stack. */
int swco_rt_init_task(struct swco_task *task, swco_task_entry entry, void *arg, size_t stack_size,
                      swco_shared *shared);
/* Cancels the task's wait and destroys its coroutine. */
swco_error swco_rt_stop_task(struct swco_task *task);
/* Runs an idle or ready task until it yields, waits or finishes. */
swco_error swco_rt_resume(struct swco_task *task);

/* Suspends the running task, in `queue` unless that is NULL, until a wake or the deadline. Fails
 * with ECANCELED, or with ENOMEM if there is no memory to switch back to a resumer on a shared
 * stack. */
int swco_rt_park(struct swco_task *task, struct list *queue, uint64_t deadline);
/* Makes a waiting task ready. Does nothing to any other. */
void swco_rt_wake(struct swco_task *task);

/* Fails only with ECANCELED. */
int swco_rt_sleep_until(struct swco_task *task, uint64_t deadline);
int swco_rt_poll_until(struct swco_task *task, struct pollfd *fds, nfds_t count, uint64_t deadline);
/* One wait. Returns the events seen, possibly none; fails with EBADF if `fd` is closed meanwhile.
 */
int swco_rt_wait_for_fd(struct swco_task *task, int fd, short events, uint32_t identity,
                        uint64_t deadline);
void swco_rt_drop_watches(struct swco_task *task);

#endif
