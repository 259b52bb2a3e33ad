/* The states of a task, and the switches into and out of it. */
#include "gnu_source.h"

#include "task.h"

#include <stdlib.h>

static void move_to(struct swco_task *task, enum task_state state, struct list *queue) {
    if (task->queue) {
        list_remove(task->queue, &task->link);
    }
    swco_rt_wheel_cancel(&task->scheduler->wheel, &task->timer);
    task->state = state;
    task->queue = queue;
    if (queue) {
        list_append(queue, &task->link);
    }
}

static void make_ready(struct swco_task *task) {
    task->ready_in_turn = task->scheduler->turn;
    move_to(task, TASK_READY, &task->scheduler->ready);
}

void swco_rt_wake(struct swco_task *task) {
    if (task->state == TASK_WAITING) {
        make_ready(task);
    }
}

static void task_main(void *arg) {
    struct swco_task *task = arg;
    task->value = task->entry(task->value);
    task->state = TASK_FINISHED;
}

int swco_rt_init_task(struct swco_task *task, swco_task_entry entry, void *arg, size_t stack_size,
                      swco_shared *shared) {
    *task =
        (struct swco_task){.scheduler = swco_rt_start_scheduler(), .entry = entry, .value = arg};
    if (!task->scheduler) {
        return -1;
    }
    swco_error error = shared ? swco_create_shared(&task->coroutine, task_main, task, shared)
                              : swco_create(&task->coroutine, task_main, task, stack_size);
    return error ? fail_with(error == SWCO_ERROR_MEMORY ? ENOMEM : EINVAL) : 0;
}

swco_error swco_rt_stop_task(struct swco_task *task) {
    swco_error error = swco_destroy(task->coroutine);
    if (!error) {
        task->coroutine = NULL;
        move_to(task, TASK_FINISHED, NULL);
        swco_rt_drop_watches(task);
        if (task->scratch) {
            task->drop_scratch(task->scratch);
        }
        free(task->host);
        task->scratch = task->host = NULL;
    }
    return error;
}

static void retire(struct swco_task *task) {
    swco_rt_stop_task(task);
    task->scheduler->unfinished--;
    if (!task->joinable) {
        free(task);
    } else if (task->joiners.first) {
        swco_rt_wake(task_at(task->joiners.first));
    }
}

swco_error swco_rt_resume(struct swco_task *task) {
    struct scheduler *scheduler = task->scheduler;
    struct swco_task *resumer = scheduler->running;
    move_to(task, TASK_RUNNING, NULL);
    task->calls_this_turn = 0;
    scheduler->running = task;
    swco_error error = swco_resume(task->coroutine, NULL).error;
    scheduler->running = resumer;

    if (task->state == TASK_FINISHED && task->spawned) {
        retire(task);
    } else if (task->state == TASK_RUNNING && (task->spawned || error)) {
        make_ready(task);
    } else if (task->state == TASK_RUNNING) {
        task->state = TASK_IDLE;
    }
    return error;
}

/* Every task of the thread shares errno, so each keeps its own across a switch. */
static int switch_out(struct swco_task *task) {
    int saved_errno = errno;
    if (swco_yield(NULL).error) {
        move_to(task, TASK_RUNNING, NULL);
        return fail_with(ENOMEM);
    }
    errno = saved_errno;
    return 0;
}

static int take_cancellation(struct swco_task *task) {
    task->cancelled = false;
    task->woken_by_cancel = false;
    return fail_with(ECANCELED);
}

int swco_rt_park(struct swco_task *task, struct list *queue, uint64_t deadline) {
    task->timed_out = false;
    if (task->cancelled) {
        return take_cancellation(task);
    }
    move_to(task, TASK_WAITING, queue);
    if (deadline != NO_DEADLINE) {
        swco_rt_wheel_insert(&task->scheduler->wheel, &task->timer, deadline);
    }
    if (switch_out(task) != 0) {
        return -1;
    }
    return task->woken_by_cancel ? take_cancellation(task) : 0;
}

int swco_rt_sleep_until(struct swco_task *task, uint64_t deadline) {
    /* The hooked sleeps have no way to report a failed switch, and must not end early. */
    while (swco_rt_park(task, NULL, deadline) != 0) {
        if (errno == ECANCELED) {
            return -1;
        }
        if (monotonic_now() >= deadline) {
            break;
        }
    }
    return 0;
}

/* A task that was woken already keeps what it was woken for, such as a signal or a mutex. */
int swco_cancel(swco_task *task) {
    if (!task || task->scheduler != swco_rt_scheduler) {
        return fail_with(EINVAL);
    }
    task->cancelled = true;
    task->woken_by_cancel |= task->state == TASK_WAITING;
    swco_rt_wake(task);
    return 0;
}

swco_task *swco_task_self(void) {
    struct swco_task *task = swco_rt_scheduler ? swco_rt_scheduler->running : NULL;
    return task && task->coroutine == swco_current() ? task : NULL;
}

int swco_task_yield(void) {
    struct swco_task *task = swco_task_self();
    if (!task) {
        return fail_with(EPERM);
    }
    make_ready(task);
    return switch_out(task);
}

int swco_sleep(int64_t ms) {
    struct swco_task *task = swco_task_self();
    if (!task) {
        return fail_with(EPERM);
    }
    return swco_rt_sleep_until(task, deadline_in_ms(ms));
}
