/* Runs a script: each task takes its own steps in order, whenever the library lets it. */
#include "runtime.h"

enum { STACK_BYTES = 128 * 1024, SPINS = 300, FRAME_WORDS = 8 };

static const struct sca_script *script;
static char task_ids[SCA_TASKS]; /* A task's argument is the address of its element. */
static void *conds[SCA_CONDS];
static void *stacks[SCA_STACKS];
static unsigned unfinished;
static unsigned transfers; /* The reads and writes that are under way. */
static word activity;      /* Counts what tasks do, apart from spinning. */

static void task_main(void *arg);

static void spawn(word task, void *stack, word step) {
    unfinished++;
    int result = stack != NULL ? sc_spawn_shared(task_main, &task_ids[task], stack)
                               : sc_spawn(task_main, &task_ids[task]);
    sca_require_created(result == 0, step);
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
        sca_move_wall_clock(argument[0]);
        break;
    case SCA_INTERRUPT:
        sca_plan_interrupt(sca_clock->now + argument[0] * SCA_MS);
        break;
    case SCA_CROWD:
        return sca_run_crowd(step->task, (int)argument[0]);
    case SCA_EMPTY_RUN:
    case SCA_NEW_THREAD:
        break; /* These came before the tasks. */
    case SCA_SPAWN_LACKING:
        return sca_spawn_lacking_result(argument[0]);
    case SCA_POLL_LACKING:
        sca_plan_lack(step->task, argument[0]);
        break;
    case SCA_FORK_HEIR:
        sca_go_on_in_child();
        break;
    case SCA_FORK_SLEEPER:
        return sca_fork_sleeper(step->task);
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

static void note_activity(enum sca_event event, unsigned task, word step,
                          struct sca_result result) {
    sca_end_shortage();
    activity +=
        event == SCA_STARTED || event == SCA_FINISHED || script->steps[step].verb != SCA_SPIN;
    sca_note(event, task, step, result);
}

static word frame_word(unsigned task, word step, size_t slot) {
    return (((word)task << 32 | step << 8 | slot) + 1) * UINT64_C(0x9e3779b97f4a7c15);
}

static void take_and_note(unsigned task, word index) {
    volatile word frame[FRAME_WORDS];
    for (size_t slot = 0; slot < FRAME_WORDS; slot++) {
        frame[slot] = frame_word(task, index, slot);
    }
    note_activity(SCA_CALLED, task, index, (struct sca_result){0});
    errno = EINTR; /* left by some earlier call, which a library must not take for its own */
    bool moves_bytes =
        script->steps[index].verb == SCA_READ || script->steps[index].verb == SCA_WRITE;
    transfers += moves_bytes;
    struct sca_result result = take(&script->steps[index], index);
    transfers -= moves_bytes;
    for (size_t slot = 0; slot < FRAME_WORDS; slot++) {
        if (frame[slot] != frame_word(task, index, slot)) {
            sca_note(SCA_FRAME_CHANGED, task, index, result);
            sca_end(SCA_STOPPED);
        }
    }
    sca_expect_wake(task, -1);
    note_activity(SCA_RETURNED, task, index, result);
}

static bool applies(const struct sca_step *step) {
    switch (step->verb) {
    case SCA_SPAWN_LACKING:
    case SCA_POLL_LACKING:
        return sca_can_lack(step->argument[0]);
    case SCA_FORK_SLEEPER:
        return transfers == 0; /* The child's copy of one would move the parent's bytes. */
    default:
        return step->verb < SCA_POLL || sca_channel_step_applies(step);
    }
}

static void task_main(void *arg) {
    uintptr_t id = (uintptr_t)arg - (uintptr_t)task_ids;
    unsigned task = id < SCA_TASKS ? (unsigned)id : SCA_TASKS;
    note_activity(SCA_STARTED, task, 0, (struct sca_result){0});
    for (word index = 0; index < script->step_count && sca_process != SCA_SLEEPER; index++) {
        const struct sca_step *step = &script->steps[index];
        if (step->task == task && applies(step)) {
            take_and_note(task, index);
        }
    }
    if (unfinished == 1) {
        sca_close_channels();
    }
    unfinished--;
    note_activity(SCA_FINISHED, task, 0, (struct sca_result){0});
}

/* Creates what the steps name. Returns a bit for each task that no step spawns. */
static unsigned prepare(void) {
    unsigned named = 0, spawned = 0;
    for (word index = 0; index < script->step_count; index++) {
        const struct sca_step *step = &script->steps[index];
        const int64_t *argument = step->argument;
        named |= 1U << step->task;
        if (step->verb == SCA_SPAWN || step->verb == SCA_SPAWN_SHARED) {
            spawned |= 1U << argument[0];
        }
        if (step->verb == SCA_SPAWN_SHARED && stacks[argument[1]] == NULL) {
            stacks[argument[1]] = sc_shared_stack_create(STACK_BYTES);
            sca_require_created(stacks[argument[1]] != NULL, index);
        }
        if (step->verb >= SCA_WAIT && step->verb <= SCA_BROADCAST && conds[argument[0]] == NULL) {
            conds[argument[0]] = sc_cond_create();
            sca_require_created(conds[argument[0]] != NULL, index);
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

/* Takes the steps that come before the tasks. The script's time begins after them. */
static void take_first_steps(void) {
    for (word index = 0; index < script->step_count; index++) {
        const struct sca_step *step = &script->steps[index];
        if (step->verb == SCA_EMPTY_RUN) {
            sc_run();
            sca_begin_script(script);
        } else if (step->verb == SCA_SPAWN_LACKING && applies(step)) {
            sca_spawn_lacking(step->argument[0]);
            sca_begin_script(script);
        }
    }
}

void sca_run_tasks(const struct sca_script *requested) {
    script = requested;
    take_first_steps();
    unsigned first = prepare();
    sca_open_channels(script);
    /* Counted together, because one may run to its end before the next is spawned. */
    unfinished = (unsigned)__builtin_popcount(first);
    for (unsigned task = 0; task < SCA_TASKS; task++) {
        sca_plan_lack(task, -1);
    }
    for (unsigned task = 0; task < SCA_TASKS; task++) {
        if (first >> task & 1) {
            sca_require_created(sc_spawn(task_main, &task_ids[task]) == 0, script->step_count);
        }
    }
    sc_run();
    sca_update_readiness();
    sca_note(SCA_RUN_RETURNED, 0, 0,
             (struct sca_result){sca_heap_in_use(), sca_descriptors_in_use(),
                                 (int64_t)sca_clock->reads});
    if (unfinished != 0 || sca_process != SCA_WORKER) {
        sca_end(SCA_STOPPED);
    }
    destroy_all(conds, SCA_CONDS, sc_cond_destroy);
    destroy_all(stacks, SCA_STACKS, sc_shared_stack_destroy);
}
