#include "gnu_source.h"

#include "task.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { MEMORY_RETRY_MS = 10, AUDIT_MS = 1000 };

_Thread_local struct scheduler *swco_rt_scheduler;

static pthread_key_t exit_key;
static int setup_error;

static void on_thread_exit(void *value) {
    struct scheduler *scheduler = value;
    swco_rt_scheduler = NULL;
    swco_rt_poller_destroy(&scheduler->poller);
    /* Otherwise a mailbox or a helper thread may still post to it. */
    if (!scheduler->expecting) {
        swco_rt_inbox_give_back(scheduler->poller.instance.inbox);
    }
    free(scheduler);
}

/* The child would otherwise share an epoll instance with its parent, and take its events. */
static void in_forked_child(void) {
    swco_rt_inboxes_after_fork();
    if (swco_rt_scheduler) {
        swco_rt_instance_close(&swco_rt_scheduler->poller.instance, -1);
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
    struct inbox *inbox = scheduler ? swco_rt_inbox_take() : NULL;
    if (!inbox || pthread_setspecific(exit_key, scheduler) != 0) {
        if (inbox) {
            swco_rt_inbox_give_back(inbox);
        }
        free(scheduler);
        errno = ENOMEM;
        return NULL;
    }
    scheduler->stops_seen = swco_rt_stop_count();
    scheduler->poller.instance = (struct instance){.epoll_fd = -1, .inbox = inbox};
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

static bool waits_for_outside(const struct scheduler *scheduler) {
    return scheduler->poller.watch_count || scheduler->expecting;
}

/* Returns how long the scheduler may wait before the next one. */
static int audit_if_due(struct scheduler *scheduler) {
    if (!waits_for_outside(scheduler)) {
        return -1;
    }
    uint64_t now = monotonic_now();
    if (now >= scheduler->next_audit) {
        swco_rt_poller_audit(&scheduler->poller);
        scheduler->next_audit = now + AUDIT_MS * NS_PER_MS;
    }
    return (int)((scheduler->next_audit - now - 1) / NS_PER_MS + 1);
}

void swco_rt_run_turn(struct scheduler *scheduler, int longest_ms) {
    longest_ms = shorter(audit_if_due(scheduler), longest_ms);
    int timeout_ms = shorter(idle_ms(scheduler), longest_ms);
    if (scheduler->poller.instance.inbox->notices) {
        timeout_ms = 0; /* It may have come while there was no bell. */
    }
    if (timeout_ms != 0 || scheduler->poller.watch_count) {
        swco_rt_poller_wait(&scheduler->poller, timeout_ms);
    }
    swco_rt_inbox_deliver(scheduler->poller.instance.inbox);
    wake_timed_out(scheduler);
    run_ready(scheduler);
}

int swco_run(void) {
    struct scheduler *scheduler = swco_rt_scheduler;
    if (scheduler && scheduler->running) {
        return fail_with(EPERM);
    }
    while (scheduler && scheduler->unfinished) {
        unsigned stops = swco_rt_stop_count();
        if (stops != scheduler->stops_seen) {
            scheduler->stops_seen = stops;
            return fail_with(EINTR);
        }
        if (!scheduler->ready.first && !waits_for_outside(scheduler) &&
            swco_rt_wheel_next(&scheduler->wheel) == NO_DEADLINE) {
            return fail_with(EDEADLK);
        }
        swco_rt_run_turn(scheduler, -1);
    }
    return 0;
}

void swco_rt_forget_fds(unsigned first, unsigned last) {
    if (!swco_rt_scheduler) {
        return;
    }
    struct poller *poller = &swco_rt_scheduler->poller;
    int saved_errno = errno;
    const int own[] = {poller->instance.epoll_fd, poller->instance.inbox->bell};
    for (int i = 0; i < 2; i++) {
        if (own[i] >= 0 && first <= (unsigned)own[i] && (unsigned)own[i] <= last) {
            swco_rt_poller_forget(poller, own[i]);
        }
    }
    for (size_t fd = first; fd <= last && fd < poller->capacity; fd++) {
        swco_rt_poller_forget(poller, (int)fd);
    }
    errno = saved_errno;
}

int swco_close(int fd) {
    swco_rt_forget_fds(fd, fd);
    return close(fd);
}
