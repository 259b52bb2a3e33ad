/* A libco coroutine is a task that its owner resumes by hand. */
#ifndef SWCO_LIBCO_ROUTINE_H
#define SWCO_LIBCO_ROUTINE_H

#include "../../src/portable/fp_control.h"
#include "../scheduler/task.h"
#include "co_routine.h"

struct stCoRoutine_t {
    struct swco_task task;
    /* What co_reset starts again from. */
    pfn_co_routine_t entry;
    void *arg;
    size_t stack_size;
    swco_shared *shared;
    /* Indexed by pthread key. */
    const void **specifics;
    size_t specific_count;
    struct list variables; /* Of CO_ROUTINE_SPECIFIC. */
    char **environment;    /* A value or NULL for each name of co_set_env_list. */
    struct swco_fp_control first_fp_control;
};

/* NULL outside a libco coroutine. */
static inline stCoRoutine_t *running_routine(void) {
    struct swco_task *task = swco_task_self();
    return task && !task->spawned ? CONTAINER_OF(task, stCoRoutine_t, task) : NULL;
}

void swco_rt_libco_free_specifics(stCoRoutine_t *co);
void swco_rt_libco_free_environment(stCoRoutine_t *co);

/* For the calls that libco gives no way to fail. */
_Noreturn void swco_rt_libco_abort(const char *function, const char *reason);

#endif
