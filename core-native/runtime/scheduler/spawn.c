#include "gnu_source.h"

#include "task.h"

#include <stdlib.h>

static int spawn(swco_task **out, swco_task_entry entry, void *arg, size_t stack_size,
                 swco_shared *shared) {
    if (!entry) {
        return fail_with(EINVAL);
    }
    struct swco_task *task = malloc(sizeof *task);
    if (!task || swco_rt_init_task(task, entry, arg, stack_size, shared) != 0) {
        free(task);
        return -1;
    }
    task->spawned = true;
    task->joinable = out != NULL;
    task->scheduler->unfinished++;
    task->state = TASK_WAITING;
    swco_rt_wake(task);
    if (out) {
        *out = task;
    }
    return 0;
}

int swco_spawn(swco_task **out, swco_task_entry entry, void *arg, size_t stack_size) {
    return spawn(out, entry, arg, stack_size, NULL);
}

int swco_spawn_shared(swco_task **out, swco_task_entry entry, void *arg, swco_shared *shared) {
    return shared ? spawn(out, entry, arg, 0, shared) : fail_with(EINVAL);
}

int swco_join(swco_task *task, void **result) {
    struct swco_task *self = swco_task_self();
    if (task && task == self) {
        return fail_with(EDEADLK);
    }
    if (!task || task->scheduler != swco_rt_scheduler || !task->joinable || task->has_joiner) {
        return fail_with(EINVAL);
    }
    if (task->state != TASK_FINISHED) {
        if (!self) {
            return fail_with(EPERM);
        }
        task->has_joiner = true;
        if (swco_rt_park(self, &task->joiners, NO_DEADLINE) != 0 || self->timed_out) {
            task->has_joiner = false;
            return self->timed_out ? fail_with(ETIMEDOUT) : -1;
        }
    }
    if (result) {
        *result = task->value;
    }
    free(task);
    return 0;
}
