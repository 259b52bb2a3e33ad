#include "../scheduler/gnu_source.h"

#include "routine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local stCoRoutine_t thread_routine;

void swco_rt_libco_abort(const char *function, const char *reason) {
    (void)fprintf(stderr, "swco: %s: %s\n", function, reason);
    abort();
}

static void require_ok(const char *function, swco_error error) {
    if (error) {
        swco_rt_libco_abort(function, swco_strerror(error));
    }
}

/* libco keeps no floating-point control, so a coroutine starts with the modes that the thread has.
 */
static void *routine_main(void *arg) {
    stCoRoutine_t *co = arg;
    swco_fp_restore(&co->first_fp_control);
    return co->entry ? co->entry(co->arg) : NULL;
}

int co_create(stCoRoutine_t **out, const stCoRoutineAttr_t *attributes, pfn_co_routine_t entry,
              void *arg) {
    if (!out) {
        return fail_with(EINVAL);
    }
    *out = NULL;
    stCoRoutine_t *co = calloc(1, sizeof *co);
    if (!co) {
        return -1;
    }
    co->entry = entry;
    co->arg = arg;
    if (attributes) {
        co->stack_size = attributes->stack_size > 0 ? attributes->stack_size : 0;
        co->shared = (swco_shared *)attributes->share_stack;
    }
    if (swco_rt_init_task(&co->task, routine_main, co, co->stack_size, co->shared)) {
        free(co);
        return -1;
    }
    *out = co;
    return 0;
}

void co_resume(stCoRoutine_t *co) {
    struct swco_task *task = &co->task;
    if (co == &thread_routine) {
        require_ok(__func__, SWCO_ERROR_ACTIVE);
    }
    require_ok(__func__, task->scheduler == swco_rt_scheduler ? SWCO_OK : SWCO_ERROR_THREAD);
    require_ok(__func__, task->state == TASK_RUNNING ? SWCO_ERROR_ACTIVE : SWCO_OK);
    if (task->state == TASK_WAITING) {
        task->timed_out = true;
    }
    if (task->state == TASK_IDLE && swco_status(task->coroutine) == SWCO_NEW) {
        swco_fp_save(&co->first_fp_control);
    }
    /* If a shared stack cannot be saved, the coroutine is left ready for the event loop. */
    if (task->state != TASK_FINISHED) {
        swco_rt_resume(task);
    }
}

void co_yield_ct(void) {
    require_ok(__func__, swco_yield(NULL).error);
}

/* clang-format off */
void co_yield(stCoRoutine_t *co) {
    /* clang-format on */
    (void)co; /* As in libco, it is the running coroutine that yields. */
    co_yield_ct();
}

void co_release(stCoRoutine_t *co) {
    if (co && co != &thread_routine) {
        require_ok(__func__, swco_rt_stop_task(&co->task));
        swco_rt_libco_free_specifics(co);
        swco_rt_libco_free_environment(co);
        free(co);
    }
}

void co_reset(stCoRoutine_t *co) {
    if (co == &thread_routine) {
        return;
    }
    bool hooked = co->task.hooked;
    require_ok(__func__, swco_rt_stop_task(&co->task));
    if (swco_rt_init_task(&co->task, routine_main, co, co->stack_size, co->shared) != 0) {
        swco_rt_libco_abort(__func__, strerror(errno));
    }
    co->task.hooked = hooked;
}

stCoRoutine_t *co_self(void) {
    stCoRoutine_t *co = running_routine();
    return co ? co : &thread_routine;
}

stShareStack_t *co_alloc_sharestack(int count, int stack_size) {
    swco_shared *shared = NULL;
    swco_error error = count > 0 && stack_size >= 0 ? swco_shared_create(&shared, count, stack_size)
                                                    : SWCO_ERROR_ARGUMENT;
    if (error) {
        errno = error == SWCO_ERROR_MEMORY ? ENOMEM : EINVAL;
    }
    return (stShareStack_t *)shared;
}

/* libco's prints nothing either. A program may define its own. */
__attribute__((weak)) void co_log_err(const char *format, ...) {
    (void)format;
}
