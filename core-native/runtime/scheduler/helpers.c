/* The helper threads that make blocking calls for tasks. All schedulers share them. */
#include "gnu_source.h"

#include "task.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

enum { MOST_HELPERS = 256, IDLE_SECONDS = 5 };

struct job {
    struct link link;
    struct list *list; /* `queued`, `running`, or NULL once it is posted. */
    struct notice notice;
    void (*call)(void *arg);
    void (*discard)(void *arg);
    void *arg;
    struct inbox *inbox;
    struct swco_task *task; /* NULL once the task has stopped waiting for it. */
    int errno_after;
    bool made;
    bool delivered;
};

/* Guards these, and each job's `list` and `task`. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t more_work = PTHREAD_COND_INITIALIZER;
static struct list queued, running;
static size_t job_count, helper_count;

static void move_to(struct job *job, struct list *list) {
    if (job->list) {
        list_remove(job->list, &job->link);
        job_count--;
    }
    job->list = list;
    if (list) {
        list_append(list, &job->link);
        job_count++;
    }
}

static void discard_job(struct job *job) {
    if (job->discard) {
        job->discard(job->arg);
    }
    free(job);
}

static void deliver(struct notice *notice) {
    struct job *job = CONTAINER_OF(notice, struct job, notice);
    job->delivered = true;
    if (job->task) {
        swco_rt_wake(job->task);
    } else {
        discard_job(job);
    }
}

static bool await_work(void) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += IDLE_SECONDS;
    while (!queued.first && pthread_cond_timedwait(&more_work, &lock, &limit) == 0) {
    }
    return queued.first != NULL;
}

static void *help(void *unused) {
    pthread_mutex_lock(&lock);
    while (await_work()) {
        struct job *job = CONTAINER_OF(queued.first, struct job, link);
        move_to(job, &running);
        pthread_mutex_unlock(&lock);
        errno = job->errno_after;
        job->call(job->arg);
        job->errno_after = errno;
        job->made = true;

        pthread_mutex_lock(&lock);
        move_to(job, NULL);
        if (job->task) {
            swco_rt_inbox_post(job->inbox, &job->notice);
        } else {
            pthread_mutex_unlock(&lock);
            discard_job(job);
            pthread_mutex_lock(&lock);
        }
    }
    helper_count--;
    pthread_mutex_unlock(&lock);
    return unused;
}

/* The program's signals are not for helpers. A terminal needs these two for job control. */
static int start_helper(void) {
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGTTIN);
    sigdelset(&blocked, SIGTTOU);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    pthread_t thread = 0;
    int error = pthread_create(&thread, NULL, help, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!error) {
        pthread_detach(thread);
        helper_count++;
    }
    return error;
}

static void before_fork(void) {
    pthread_mutex_lock(&lock);
}

static void in_parent(void) {
    pthread_mutex_unlock(&lock);
}

/* The child has no helpers, so the calls that its tasks wait for will never end. */
static void in_child(void) {
    more_work = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    helper_count = 0;
    while (queued.first || running.first) {
        struct job *job =
            CONTAINER_OF(queued.first ? queued.first : running.first, struct job, link);
        move_to(job, NULL);
        if (job->task && job->task->scheduler == swco_rt_scheduler) {
            swco_rt_inbox_post(job->inbox, &job->notice);
        }
    }
    pthread_mutex_unlock(&lock);
}

static void prepare_for_fork(void) {
    pthread_atfork(before_fork, in_parent, in_child);
}

/* Returns 0, or the error if there is no helper at all. */
static int submit(struct job *job) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_fork);
    pthread_mutex_lock(&lock);
    int error = job_count >= helper_count && helper_count < MOST_HELPERS ? start_helper() : 0;
    error = helper_count ? 0 : error;
    if (!error) {
        move_to(job, &queued);
        pthread_cond_signal(&more_work);
    }
    pthread_mutex_unlock(&lock);
    return error;
}

/* Whoever holds the job last discards it. */
static void stop_waiting(void *scratch) {
    struct job *job = scratch;
    pthread_mutex_lock(&lock);
    job->task->scheduler->expecting--;
    job->task = NULL;
    bool is_last = job->list == &queued || job->delivered;
    if (is_last) {
        move_to(job, NULL);
    }
    pthread_mutex_unlock(&lock);
    if (is_last) {
        discard_job(job);
    }
}

/* Returns 0 if the call was made, or else the error. */
static int await_job(struct swco_task *task, struct job *job) {
    task->scheduler->expecting++;
    task->scratch = job;
    task->drop_scratch = stop_waiting;
    bool cancelled = false;
    while (!job->delivered && !(cancelled && job->discard)) {
        cancelled |= swco_rt_park(task, NULL, NO_DEADLINE) != 0 && errno == ECANCELED;
    }
    task->scratch = NULL;
    if (!job->delivered) {
        stop_waiting(job);
        return ECANCELED;
    }
    task->cancelled |= cancelled;
    int error = job->made ? 0 : ECHILD;
    int errno_after = job->errno_after;
    job->discard = error ? job->discard : NULL;
    stop_waiting(job);
    errno = errno_after;
    return error;
}

int swco_call_blocking(void (*call)(void *arg), void (*discard)(void *arg), void *arg) {
    struct swco_task *task = swco_task_self();
    if (call && !task) {
        call(arg);
        return 0;
    }
    int saved_errno = errno;
    bool cancelled = call && task->cancelled && swco_rt_park(task, NULL, NO_DEADLINE) != 0;
    struct job *job = call && !cancelled ? malloc(sizeof *job) : NULL;
    int error = cancelled ? ECANCELED : call ? ENOMEM : EINVAL;
    if (job) {
        *job = (struct job){.notice.deliver = deliver,
                            .call = call,
                            .discard = discard,
                            .arg = arg,
                            .inbox = task->scheduler->poller.instance.inbox,
                            .task = task,
                            .errno_after = saved_errno};
        error = submit(job);
    }
    if (!error) {
        error = await_job(task, job);
        return error ? fail_with(error) : 0;
    }
    free(job);
    if (discard) {
        discard(arg);
    }
    return fail_with(error);
}
