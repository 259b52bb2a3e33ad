/* Runs a program: each task takes its own steps in order, whenever the library lets it. */
#include "runtime.h"

enum { CONDS = 3, STACKS = 2, STACK_BYTES = 128 * 1024, SPINS = 300, FRAME_WORDS = 8 };

static const struct sca_request *program;
static char task_ids[SCA_TASKS]; /* A task's argument is the address of its element. */
static void *conds[CONDS];
static void *stacks[STACKS];
static unsigned unfinished;
static word activity; /* Counts what tasks do, apart from spinning. */

void sca_require(bool created, word step) {
    if (!created) {
        sca_note(SCA_NOT_CREATED, 0, step, (struct sca_result){0});
        sca_end(SCA_STOPPED);
    }
}

static void task_main(void *arg);

static void spawn(word task, void *stack, word step) {
    unfinished++;
    int result = stack != NULL ? sc_spawn_shared(task_main, &task_ids[task], stack)
                               : sc_spawn(task_main, &task_ids[task]);
    sca_require(result == 0, step);
}

/* Works and yields until another task does something. Returns whether none did. */
static bool spin(void) {
    word before = activity;
    for (int turn = 0; turn < SPINS; turn++) {
        sca_work(1);
        sc_task_yield();
        if (activity != before || unfinished == 1) {
            return false;
        }
    }
    return true;
}

static struct sca_result take(const struct sca_step *step, word index) {
    const int64_t *argument = step->argument;
    switch (step->verb) {
    case SCA_YIELD:
        sc_task_yield();
        break;
    case SCA_SPAWN:
        spawn(argument[0], NULL, index);
        break;
    case SCA_SPAWN_SHARED:
        spawn(argument[0], stacks[argument[1]], index);
        break;
    case SCA_SPIN:
        return (struct sca_result){.value = spin()};
    case SCA_SLEEP:
        sca_expect_wake(step->task, argument[0]);
        sc_sleep((int)argument[0]);
        break;
    case SCA_WORK:
        sca_work(argument[0]);
        break;
    case SCA_SET_WALL_CLOCK:
        sca_clock->wall_offset += argument[0] * SCA_SECOND;
        break;
    case SCA_WAIT:
        sca_expect_wake(step->task, argument[1]);
        return (struct sca_result){.value = sc_cond_wait(conds[argument[0]], (int)argument[1])};
    case SCA_SIGNAL:
        sc_cond_signal(conds[argument[0]]);
        break;
    case SCA_BROADCAST:
        sc_cond_broadcast(conds[argument[0]]);
        break;
    default:
        return sca_channel_step(step);
    }
    return (struct sca_result){0};
}

static void tell(enum sca_event event, unsigned task, word step, struct sca_result result) {
    activity +=
        event == SCA_STARTED || event == SCA_FINISHED || program->steps[step].verb != SCA_SPIN;
    sca_note(event, task, step, result);
}

static word frame_word(unsigned task, word step, size_t slot) {
    return (((word)task << 32 | step << 8 | slot) + 1) * UINT64_C(0x9e3779b97f4a7c15);
}

static void take_and_tell(unsigned task, word index) {
    volatile word frame[FRAME_WORDS];
    for (size_t slot = 0; slot < FRAME_WORDS; slot++) {
        frame[slot] = frame_word(task, index, slot);
    }
    tell(SCA_CALLED, task, index, (struct sca_result){0});
    struct sca_result result = take(&program->steps[index], index);
    for (size_t slot = 0; slot < FRAME_WORDS; slot++) {
        if (frame[slot] != frame_word(task, index, slot)) {
            sca_note(SCA_FRAME_CHANGED, task, index, result);
            sca_end(SCA_STOPPED);
        }
    }
    sca_expect_wake(task, -1);
    tell(SCA_RETURNED, task, index, result);
}

static void task_main(void *arg) {
    uintptr_t id = (uintptr_t)arg - (uintptr_t)task_ids;
    unsigned task = id < SCA_TASKS ? (unsigned)id : SCA_TASKS;
    tell(SCA_STARTED, task, 0, (struct sca_result){0});
    for (word index = 0; index < program->step_count; index++) {
        const struct sca_step *step = &program->steps[index];
        if (step->task == task && (step->verb < SCA_POLL || sca_channel_step_applies(step))) {
            take_and_tell(task, index);
        }
    }
    if (unfinished == 1) {
        sca_close_channels();
    }
    unfinished--;
    tell(SCA_FINISHED, task, 0, (struct sca_result){0});
}

/* Creates what the steps name. Returns a bit for each task that no step spawns. */
static unsigned prepare(void) {
    unsigned named = 0, spawned = 0;
    for (word index = 0; index < program->step_count; index++) {
        const struct sca_step *step = &program->steps[index];
        const int64_t *argument = step->argument;
        named |= 1U << step->task;
        if (step->verb == SCA_SPAWN || step->verb == SCA_SPAWN_SHARED) {
            spawned |= 1U << argument[0];
        }
        if (step->verb == SCA_SPAWN_SHARED && stacks[argument[1]] == NULL) {
            stacks[argument[1]] = sc_shared_stack_create(STACK_BYTES);
            sca_require(stacks[argument[1]] != NULL, index);
        }
        if (step->verb >= SCA_WAIT && step->verb <= SCA_BROADCAST && conds[argument[0]] == NULL) {
            conds[argument[0]] = sc_cond_create();
            sca_require(conds[argument[0]] != NULL, index);
        }
    }
    return named & ~spawned;
}

static void destroy_all(void **things, size_t count, void (*destroy)(void *)) {
    for (size_t i = 0; i < count; i++) {
        if (things[i] != NULL) {
            destroy(things[i]);
            things[i] = NULL;
        }
    }
}

void sca_run_tasks(const struct sca_request *request) {
    program = request;
    unsigned first = prepare();
    sca_open_channels(request);
    /* Counted together, because one may run to its end before the next is spawned. */
    unfinished = (unsigned)__builtin_popcount(first);
    for (unsigned task = 0; task < SCA_TASKS; task++) {
        if (first >> task & 1) {
            sca_require(sc_spawn(task_main, &task_ids[task]) == 0, request->step_count);
        }
    }
    sc_run();
    sca_survey_channels();
    sca_note(SCA_RUN_RETURNED, 0, 0, (struct sca_result){0});
    if (unfinished != 0) {
        sca_end(SCA_STOPPED);
    }
    destroy_all(conds, CONDS, sc_cond_destroy);
    destroy_all(stacks, STACKS, sc_shared_stack_destroy);
}
