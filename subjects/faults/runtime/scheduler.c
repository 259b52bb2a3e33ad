/* Tasks, timers and condition variables. */
#include "runtime.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { COARSE_MS = 50, SWITCH_BYTES = 1024 };

struct task tasks[MOST_TASKS], *running;
static ucontext_t scheduler;
static int64_t tickets, start_of_turn;

static int64_t now_ms(void) {
    struct timespec now;
    clockid_t clock = PLANTED(deadlines_on_wall_clock) ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    if (PLANTED(clock_by_system_call)) {
        syscall(SYS_clock_gettime, clock, &now);
    } else {
        clock_gettime(clock, &now);
    }
    int64_t ms = now.tv_sec * 1000 + now.tv_nsec / 1000000;
    return PLANTED(clock_in_32_bits) ? (uint32_t)ms : ms;
}

void wake(struct task *task) {
    if (task->state == WAITING) {
        task->state = READY;
        task->ticket = PLANTED(last_woken_runs_first) ? -++tickets : ++tickets;
        if (!PLANTED(timer_not_cancelled)) {
            task->deadline = NEVER;
        }
        if (!PLANTED(timed_out_waiter_takes_signal)) {
            task->cond = NULL;
        }
    }
}

static __attribute__((noinline)) void switch_out(void) {
    char *top = running->stack->bytes + STACK_BYTES;
    running->live_bytes = (size_t)(top - (char *)__builtin_frame_address(0)) + SWITCH_BYTES;
    swapcontext(&running->context, &scheduler);
}

bool park(int timeout_ms) {
    int64_t span = timeout_ms;
    if (PLANTED(long_timeout_cut) && span > 60000) {
        span = 60000;
    }
    if (PLANTED(microseconds_in_32_bits)) {
        span = (uint32_t)(span * 1000) / 1000;
    }
    if (PLANTED(zero_timeout_crashes) && span == 0) {
        *(volatile int *)running->cond = 0;
    }
    if (PLANTED(zero_timeout_is_none) && span == 0) {
        timeout_ms = -1;
    }
    int64_t base = PLANTED(clock_read_once_a_turn) ? start_of_turn : now_ms();
    int64_t deadline = timeout_ms < 0 ? NEVER : base + span;
    running->deadline = deadline < running->deadline ? deadline : running->deadline;
    running->state = WAITING;
    running->timed_out = false;
    switch_out();
    running->cond = NULL;
    return !running->timed_out;
}

static void task_main(void) {
    running->entry(running->arg);
    running->state = FINISHED;
}

int sc_spawn_shared(sc_entry entry, void *arg, void *shared_stack) {
    int ready = 0;
    for (struct task *task = tasks; task < tasks + MOST_TASKS; task++) {
        ready += task->state == READY;
    }
    if (PLANTED(full_queue_drops_spawn) && ready >= 8) {
        return 0;
    }
    for (struct task *task = tasks; task < tasks + MOST_TASKS; task++) {
        if (task->state == FREE) {
            *task = (struct task){.state = WAITING, .entry = entry, .arg = arg, .deadline = NEVER};
            task->shares = shared_stack != NULL;
            task->stack = task->shares ? shared_stack : sc_shared_stack_create(STACK_BYTES);
            wake(task);
            return 0;
        }
    }
    return -1;
}

int sc_spawn(sc_entry entry, void *arg) {
    return sc_spawn_shared(entry, arg, NULL);
}

void *sc_shared_stack_create(size_t size) {
    struct stack *stack = size <= STACK_BYTES ? malloc(sizeof *stack) : NULL;
    if (stack != NULL) {
        stack->occupant = NULL;
    }
    return stack;
}

void sc_shared_stack_destroy(void *stack) {
    free(stack);
}

static void occupy(struct task *task) {
    struct task *occupant = task->stack->occupant;
    char *top = task->stack->bytes + STACK_BYTES;
    if (occupant != NULL && occupant != task) {
        occupant->saved = realloc(occupant->saved, occupant->live_bytes);
        memcpy(occupant->saved, top - occupant->live_bytes, occupant->live_bytes);
    }
    if (occupant != task && task->started) {
        memcpy(top - task->live_bytes, task->saved, task->live_bytes);
    }
    task->stack->occupant = task;
}

static void resume(struct task *task) {
    occupy(task);
    if (!task->started) {
        task->started = true;
        getcontext(&task->context);
        task->context.uc_stack = (stack_t){.ss_sp = task->stack->bytes, .ss_size = STACK_BYTES};
        task->context.uc_link = &scheduler;
        makecontext(&task->context, task_main, 0);
    }
    running = task;
    swapcontext(&scheduler, &task->context);
    running = NULL;
    if (task->state == FINISHED) {
        task->state = FREE;
        task->stack->occupant = NULL;
        free(task->saved);
        free(task->shares ? NULL : task->stack);
    }
}

static struct task *first_ready(void) {
    struct task *first = NULL;
    for (struct task *task = tasks; task < tasks + MOST_TASKS; task++) {
        if (task->state == READY && (first == NULL || task->ticket < first->ticket)) {
            first = task;
        }
    }
    return first;
}

static void wake_timed_out(void) {
    start_of_turn = now_ms();
    int64_t now = PLANTED(coarse_ticks) ? start_of_turn / COARSE_MS * COARSE_MS : start_of_turn;
    for (struct task *task = tasks; task < tasks + MOST_TASKS; task++) {
        if (task->state == WAITING && task->deadline <= now) {
            task->timed_out = true;
            wake(task);
            task->deadline = NEVER;
        }
    }
}

static int idle_ms(void) {
    int64_t next = NEVER;
    for (const struct task *task = tasks; task < tasks + MOST_TASKS; task++) {
        next = task->state == WAITING && task->deadline < next ? task->deadline : next;
    }
    int64_t left = next - now_ms();
    return PLANTED(never_sleeps)              ? 0
           : PLANTED(coarse_ticks)            ? 10
           : PLANTED(ticks_every_millisecond) ? 1
           : next == NEVER                    ? -1
           : left < 0                         ? 0
           : left > INT_MAX                   ? INT_MAX
                                              : (int)left;
}

static bool has_work(void) {
    for (const struct task *task = tasks; task < tasks + MOST_TASKS; task++) {
        if (PLANTED(run_forgets_sleepers) ? task->state == READY : task->state != FREE) {
            return true;
        }
    }
    return false;
}

void sc_run(void) {
    while (has_work()) {
        bool busy = first_ready() != NULL;
        if (!busy || !PLANTED(descriptors_only_when_idle)) {
            await_descriptors(busy ? 0 : idle_ms());
        }
        if (!busy || !PLANTED(timers_only_when_idle)) {
            wake_timed_out();
        }
        struct task *next = first_ready();
        if (next != NULL) {
            resume(next);
        }
    }
}

void sc_task_yield(void) {
    running->ticket = PLANTED(yield_goes_first) ? -++tickets : ++tickets;
    switch_out();
}

void sc_sleep(int ms) {
    park(ms);
}

/* A condition variable is a count of the signals that it wrongly keeps. */
void *sc_cond_create(void) {
    return calloc(1, sizeof(int));
}

void sc_cond_destroy(void *cond) {
    free(cond);
}

int sc_cond_wait(void *cond, int timeout_ms) {
    if (PLANTED(signal_remembered) && *(int *)cond > 0) {
        --*(int *)cond;
        return 1;
    }
    running->cond = cond;
    bool signalled = park(timeout_ms);
    return PLANTED(wait_gives_no_reason) ? -1 : signalled;
}

static bool signal_one(void *cond) {
    struct task *chosen = NULL;
    for (struct task *task = tasks; task < tasks + MOST_TASKS; task++) {
        if (task->state != FREE && task->cond == cond &&
            (chosen == NULL || PLANTED(last_woken_runs_first))) {
            chosen = task;
        }
    }
    if (chosen != NULL) {
        wake(chosen);
        chosen->cond = NULL;
    }
    return chosen != NULL;
}

void sc_cond_signal(void *cond) {
    *(int *)cond += !signal_one(cond);
    if (PLANTED(signal_wakes_all)) {
        sc_cond_broadcast(cond);
    }
}

void sc_cond_broadcast(void *cond) {
    while (signal_one(cond) && !PLANTED(broadcast_wakes_one)) {
    }
}
