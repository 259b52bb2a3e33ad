#include "gnu_source.h"

#include "task.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { MEMORY_RETRY_MS = 10 };

_Thread_local struct scheduler *swco_rt_scheduler;

static pthread_key_t exit_key;
static int setup_error;

static void on_thread_exit(void *value) {
    struct scheduler *scheduler = value;
    swco_rt_scheduler = NULL;
    swco_rt_poller_destroy(&scheduler->poller);
    free(scheduler);
}

/* The child would otherwise share an epoll instance with its parent, and take its events. */
static void in_forked_child(void) {
    if (swco_rt_scheduler) {
        swco_rt_poller_abandon(&swco_rt_scheduler->poller);
    }
}

static void set_up_process(void) {
    setup_error = pthread_key_create(&exit_key, on_thread_exit);
    if (!setup_error) {
        setup_error = pthread_atfork(NULL, NULL, in_forked_child);
    }
}

static struct scheduler *create_scheduler(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up_process);
    if (setup_error) {
        errno = setup_error;
        return NULL;
    }
    struct scheduler *scheduler = calloc(1, sizeof *scheduler);
    if (!scheduler || pthread_setspecific(exit_key, scheduler) != 0) {
        free(scheduler);
        errno = ENOMEM;
        return NULL;
    }
    scheduler->poller.epoll_fd = -1;
    scheduler->poller.wake = swco_rt_wake;
    return scheduler;
}

struct scheduler *swco_rt_start_scheduler(void) {
    if (!swco_rt_scheduler) {
        swco_rt_scheduler = create_scheduler();
    }
    /* Opened now, so that waiting still works once descriptors have run out. */
    bool started = swco_rt_scheduler && swco_rt_poller_open(&swco_rt_scheduler->poller) == 0;
    return started ? swco_rt_scheduler : NULL;
}

static int shorter(int a_ms, int b_ms) {
    return a_ms < 0 || (b_ms >= 0 && b_ms < a_ms) ? b_ms : a_ms;
}

static int idle_ms(struct scheduler *scheduler) {
    if (scheduler->ready.first && !scheduler->short_of_memory) {
        return 0;
    }
    int retry_ms = scheduler->ready.first ? MEMORY_RETRY_MS : -1;
    uint64_t next = swco_rt_wheel_next(&scheduler->wheel);
    if (next == NO_DEADLINE) {
        return retry_ms;
    }
    uint64_t now = monotonic_now();
    uint64_t rounded_up = next > now ? (next - now - 1) / NS_PER_MS + 1 : 0;
    return shorter(retry_ms, rounded_up < INT_MAX ? (int)rounded_up : INT_MAX);
}

static void wake_timed_out(struct scheduler *scheduler) {
    if (swco_rt_wheel_next(&scheduler->wheel) == NO_DEADLINE) {
        return;
    }
    uint64_t now = monotonic_now();
    for (struct timer *timer; (timer = swco_rt_wheel_take_due(&scheduler->wheel, now));) {
        struct swco_task *task = CONTAINER_OF(timer, struct swco_task, timer);
        task->timed_out = true;
        swco_rt_wake(task);
    }
}

/* A task that becomes ready meanwhile runs in the next turn, after timers and I/O are looked at. */
static void run_ready(struct scheduler *scheduler) {
    uint64_t turn = scheduler->turn++;
    bool any_ran = false;
    bool any_failed = false;
    while (scheduler->ready.first) {
        struct swco_task *task = task_at(scheduler->ready.first);
        if (task->ready_in_turn > turn) {
            break;
        }
        /* The switch fails if a shared stack's occupant cannot be saved. The task stays ready. */
        if (swco_rt_resume(task) == SWCO_OK) {
            any_ran = true;
        } else {
            any_failed = true;
        }
    }
    scheduler->short_of_memory = any_failed && !any_ran;
}

int swco_rt_run_turn(struct scheduler *scheduler, int longest_ms) {
    int timeout_ms = shorter(idle_ms(scheduler), longest_ms);
    if ((timeout_ms != 0 || scheduler->poller.watch_count) &&
        swco_rt_poller_wait(&scheduler->poller, timeout_ms) != 0) {
        return -1;
    }
    wake_timed_out(scheduler);
    run_ready(scheduler);
    return 0;
}

int swco_run(void) {
    struct scheduler *scheduler = swco_rt_scheduler;
    if (scheduler && scheduler->running) {
        return fail_with(EPERM);
    }
    while (scheduler && scheduler->unfinished) {
        if (!scheduler->ready.first && !scheduler->poller.watch_count &&
            swco_rt_wheel_next(&scheduler->wheel) == NO_DEADLINE) {
            return fail_with(EDEADLK);
        }
        if (swco_rt_run_turn(scheduler, -1) != 0) {
            return -1;
        }
    }
    return 0;
}

void swco_rt_forget_fd(int fd) {
    if (swco_rt_scheduler && fd >= 0) {
        int saved_errno = errno;
        swco_rt_poller_forget(&swco_rt_scheduler->poller, fd);
        errno = saved_errno;
    }
}

int swco_close(int fd) {
    swco_rt_forget_fd(fd);
    return close(fd);
}
