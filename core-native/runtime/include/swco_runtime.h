/* swco's scheduler: tasks, timers, poll and condition variables. Each thread has its own.
 *
 * A function that returns int gives 0, or -1 with errno set. One that would wait fails with EPERM
 * outside a task. Time-outs are milliseconds on the monotonic clock; a negative one means none. */
#ifndef SWCO_RUNTIME_H
#define SWCO_RUNTIME_H

#include <poll.h>
#include <stddef.h>
#include <stdint.h>

#include <swco.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Tasks */

typedef struct swco_task swco_task;
typedef void *(*swco_task_entry)(void *arg);

/* Queues a task that will call entry(arg), on a private stack of `stack_size` bytes (0: the
 * default). With a null `out` the task frees itself; otherwise swco_join frees it. Fails with
 * ENOMEM or EINVAL, or with EMFILE if this is the thread's first and epoll cannot be opened. */
int swco_spawn(swco_task **out, swco_task_entry entry, void *arg, size_t stack_size);
/* The same on the next stack of `shared`. */
int swco_spawn_shared(swco_task **out, swco_task_entry entry, void *arg, swco_shared *shared);
/* Waits for `task` to finish, stores what it returned unless `result` is null, and frees it. A
 * finished task can be joined from outside a task. Fails with EDEADLK for the caller itself, and
 * with EINVAL for a task that has another joiner, frees itself or belongs to another thread. */
int swco_join(swco_task *task, void **result);

/* Runs this thread's tasks until none is left. Fails with EDEADLK if all that are left wait for
 * something that only a task could do; they stay, and it may be called again. */
int swco_run(void);

/* Returns the running task; NULL outside any, and in a bare coroutine that a task resumed. */
swco_task *swco_task_self(void);
/* Goes to the back of the ready queue. */
int swco_task_yield(void);
int swco_sleep(int64_t ms);

/* Descriptors */

/* poll(2), suspending only this task. It never fails with EINTR. */
int swco_poll(struct pollfd *fds, nfds_t count, int64_t timeout_ms);
/* close(2). This thread's tasks that wait for `fd` get POLLNVAL, even if its number is reused. */
int swco_close(int fd);

/* Condition variables, for the tasks of one thread. No wake-up is spurious. */

typedef struct swco_cond swco_cond;

int swco_cond_create(swco_cond **out);
/* Fails with EBUSY while a task waits. Accepts NULL. */
int swco_cond_destroy(swco_cond *cond);
/* Fails with ETIMEDOUT if no signal chose this task in time. */
int swco_cond_wait(swco_cond *cond, int64_t timeout_ms);
/* Wakes the task that has waited longest, if any. Neither call switches. */
void swco_cond_signal(swco_cond *cond);
void swco_cond_broadcast(swco_cond *cond);

/* Mailboxes: the one way into a scheduler from another thread. */

typedef struct swco_mailbox swco_mailbox;

/* Spawns a task on this thread that makes the posted calls, in order, until the mailbox closes. */
int swco_mailbox_create(swco_mailbox **out);
/* From any thread. Fails with EPIPE once the mailbox is closed, or with ENOMEM. */
int swco_mailbox_post(swco_mailbox *mailbox, void (*call)(void *arg), void *arg);
/* From any thread. Calls already posted are still made. */
void swco_mailbox_close(swco_mailbox *mailbox);
/* Closes the mailbox and gives up the handle, once no other thread will use it. Accepts NULL. */
void swco_mailbox_destroy(swco_mailbox *mailbox);

#ifdef __cplusplus
}
#endif

#endif
