#include "gnu_source.h"

#include "task.h"

#include <stdlib.h>

/* Unlocking hands the mutex to the oldest waiter, so nobody can overtake it. */
struct swco_mutex {
    struct swco_task *owner;
    struct list waiters;
};

int swco_mutex_create(swco_mutex **out) {
    if (!out) {
        return fail_with(EINVAL);
    }
    *out = calloc(1, sizeof **out);
    return *out ? 0 : -1;
}

int swco_mutex_destroy(swco_mutex *mutex) {
    if (mutex && mutex->owner) {
        return fail_with(EBUSY);
    }
    free(mutex);
    return 0;
}

int swco_mutex_lock(swco_mutex *mutex, int64_t timeout_ms) {
    struct swco_task *task = swco_task_self();
    if (!task || !mutex) {
        return fail_with(mutex ? EPERM : EINVAL);
    }
    if (mutex->owner == task) {
        return fail_with(EDEADLK);
    }
    if (!mutex->owner) {
        mutex->owner = task;
    } else if (timeout_ms != 0 &&
               swco_rt_park(task, &mutex->waiters, deadline_in_ms(timeout_ms)) != 0) {
        return -1;
    }
    return mutex->owner == task ? 0 : fail_with(ETIMEDOUT);
}

int swco_mutex_unlock(swco_mutex *mutex) {
    if (!mutex || !mutex->owner || mutex->owner != swco_task_self()) {
        return fail_with(mutex ? EPERM : EINVAL);
    }
    mutex->owner = mutex->waiters.first ? task_at(mutex->waiters.first) : NULL;
    if (mutex->owner) {
        swco_rt_wake(mutex->owner);
    }
    return 0;
}
