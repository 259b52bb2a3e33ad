/* A libco coroutine is a task that its owner resumes by hand. */
#ifndef SWCO_LIBCO_ROUTINE_H
#define SWCO_LIBCO_ROUTINE_H

#include "../scheduler/task.h"
#include "co_routine.h"

struct stCoRoutine_t {
    struct swco_task task;
    /* What co_reset starts again from. */
    void *arg;
    size_t stack_size;
    swco_shared *shared;
    /* Indexed by pthread key. */
    const void **specifics;
    size_t specific_count;
};

/* NULL outside a libco coroutine. */
static inline stCoRoutine_t *running_routine(void) {
    struct swco_task *task = swco_task_self();
    return task && !task->spawned ? CONTAINER_OF(task, stCoRoutine_t, task) : NULL;
}

/* For the calls that libco gives no way to fail. */
_Noreturn void swco_rt_libco_abort(const char *function, const char *reason);

#endif
