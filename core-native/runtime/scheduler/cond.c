#include "gnu_source.h"

#include "task.h"

#include <stdlib.h>

struct swco_cond {
    struct list waiters;
};

int swco_cond_create(swco_cond **out) {
    if (!out) {
        return fail_with(EINVAL);
    }
    *out = calloc(1, sizeof **out);
    return *out ? 0 : -1;
}

int swco_cond_destroy(swco_cond *cond) {
    if (cond && cond->waiters.first) {
        return fail_with(EBUSY);
    }
    free(cond);
    return 0;
}

int swco_cond_wait(swco_cond *cond, int64_t timeout_ms) {
    struct swco_task *task = swco_task_self();
    if (!task || !cond) {
        return fail_with(cond ? EPERM : EINVAL);
    }
    if (swco_rt_park(task, &cond->waiters, deadline_in_ms(timeout_ms)) != 0) {
        return -1;
    }
    return task->timed_out ? fail_with(ETIMEDOUT) : 0;
}

void swco_cond_signal(swco_cond *cond) {
    if (cond->waiters.first) {
        swco_rt_wake(task_at(cond->waiters.first));
    }
}

void swco_cond_broadcast(swco_cond *cond) {
    while (cond->waiters.first) {
        swco_cond_signal(cond);
    }
}
