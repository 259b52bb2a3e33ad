/* swco's scheduler: tasks, timers, poll, mutexes and condition variables. Each thread has its own.
 *
 * A function that returns int gives 0, or -1 with errno set. One that would wait fails with EPERM
 * outside a task, and with ECANCELED after swco_cancel. Time-outs are milliseconds on the monotonic
 * clock; a negative one means none. */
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
 * something that only a task could do; and with EINTR after swco_stop. The tasks then stay, and it
 * may be called again. */
int swco_run(void);
/* Makes swco_run return, in every thread that has tasks, once the running turn is over. A thread
 * that is outside swco_run gets it in its next. Safe in a signal handler. */
void swco_stop(void);
/* Makes one wait of `task` fail with ECANCELED: the one that it is in, or else its next. `task`
 * must be this thread's, and not yet freed. */
int swco_cancel(swco_task *task);

/* Returns the running task; NULL outside any, and in a bare coroutine that a task resumed. */
swco_task *swco_task_self(void);
/* Goes to the back of the ready queue. */
int swco_task_yield(void);
int swco_sleep(int64_t ms);

/* Makes call(arg) on a helper thread while only this task waits, and leaves errno as the call did.
 * Outside a task it just makes the call. On a shared stack, `arg` must not point into the stack.
 *
 * If it fails, discard(arg) is called once `arg` is no longer in use, perhaps later and on another
 * thread. With a null `discard` a task that is cancelled meanwhile goes on waiting, and its next
 * wait fails instead. Also fails with ENOMEM, with EAGAIN if no thread can start, and with ECHILD
 * after a fork. */
int swco_call_blocking(void (*call)(void *arg), void (*discard)(void *arg), void *arg);

/* Descriptors */

/* poll(2), suspending only this task. It never fails with EINTR. */
int swco_poll(struct pollfd *fds, nfds_t count, int64_t timeout_ms);
/* close(2). This thread's tasks that wait for `fd` get POLLNVAL, even if its number is reused. */
int swco_close(int fd);

/* Mutexes, for the tasks of one thread. Unlike pthread's, one may be held across a wait. */

typedef struct swco_mutex swco_mutex;

int swco_mutex_create(swco_mutex **out);
/* Fails with EBUSY while it is locked. Accepts NULL. */
int swco_mutex_destroy(swco_mutex *mutex);
/* Tasks get it in the order in which they asked. Fails with ETIMEDOUT, at once if the time-out is
 * 0, or with EDEADLK if the caller holds it. A task must not finish while it holds one. */
int swco_mutex_lock(swco_mutex *mutex, int64_t timeout_ms);
/* Fails with EPERM unless the caller holds it. It does not switch. */
int swco_mutex_unlock(swco_mutex *mutex);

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
