/* Tasks, timers and condition variables. */
#include "runtime.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { COARSE_MS = 50, SWITCH_BYTES = 1024 };

struct task tasks[MOST_TASKS], *running;
static ucontext_t scheduler;
static int64_t tickets, start_of_turn;

/* Goes past libc. The system call fills in longs, however wide time_t is. */
static struct timespec kernel_time(clockid_t clock) {
    long time[2];
    syscall(SYS_clock_gettime, clock, time);
    return (struct timespec){time[0], time[1]};
}

/* The system call stands for a cycle counter, which virtual time does not reach either. */
static bool cache_is_fresh(void) {
    static int64_t filled_at;
    struct timespec real = kernel_time(CLOCK_MONOTONIC);
    int64_t us = (int64_t)real.tv_sec * 1000000 + real.tv_nsec / 1000;
    bool fresh = us - filled_at < CLOCK_CACHE_US;
    filled_at = fresh ? filled_at : us;
    return fresh;
}

static int64_t now_ms(void) {
    static struct timespec now;
    clockid_t clock = PLANTED(deadlines_on_wall_clock) ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    if (PLANTED(clock_by_system_call)) {
        now = kernel_time(clock);
    } else if (CLOCK_CACHE_US == 0 || !cache_is_fresh()) {
        clock_gettime(clock, &now);
    }
    int64_t ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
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
    if (PLANTED(ticks_and_cuts_timeout) && span > 40000) {
        span = 40000;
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
            struct stack *stack = shared_stack ? shared_stack : sc_shared_stack_create(STACK_BYTES);
            if (stack == NULL && !PLANTED(missing_stack_used)) {
                task->saved = PLANTED(refused_spawn_leaks) ? malloc(100) : NULL;
                return PLANTED(failed_spawn_called_success) ? 0 : -1;
            }
            *task = (struct task){.state = WAITING, .entry = entry, .arg = arg, .deadline = NEVER};
            task->shares = shared_stack != NULL;
            task->stack = stack;
            wake(task);
            return 0;
        }
    }
    return PLANTED(full_table_drops_spawn) ? 0 : -1;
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

/* Returns false if there is no memory to save the occupant. */
static bool occupy(struct task *task) {
    struct task *occupant = task->stack->occupant;
    char *top = task->stack->bytes + STACK_BYTES;
    if (occupant != NULL && occupant != task) {
        char *grown = realloc(occupant->saved, occupant->live_bytes);
        if (grown == NULL && !PLANTED(missing_buffer_used)) {
            return false;
        }
        occupant->saved = grown;
        memcpy(occupant->saved, top - occupant->live_bytes, occupant->live_bytes);
    }
    if (occupant != task && task->started) {
        memcpy(top - task->live_bytes, task->saved, task->live_bytes);
    }
    task->stack->occupant = task;
    return true;
}

static void resume(struct task *task) {
    if (!occupy(task)) {
        return;
    }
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
        free(task->shares || PLANTED(finished_task_leaked) ? NULL : task->stack);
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
           : PLANTED(ticks_and_cuts_timeout)  ? 1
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

static void time_out_first(void) {
    struct task *first = NULL;
    for (struct task *task = tasks; task < tasks + MOST_TASKS; task++) {
        if (task->state == WAITING && task->deadline < (first ? first->deadline : NEVER)) {
            first = task;
        }
    }
    if (first != NULL) {
        first->deadline = 0;
    }
}

/* Returns false if the loop is to end. */
static bool await_events(int timeout_ms) {
    bool completed = PLANTED(spins_on_clock_alone) || await_descriptors(timeout_ms);
    while (!completed && PLANTED(interrupted_wait_starts_over)) {
        completed = await_descriptors(timeout_ms);
    }
    if (!completed && PLANTED(interruption_taken_for_timeout)) {
        time_out_first();
    }
    return completed || !PLANTED(interruption_ends_loop);
}

void sc_run(void) {
    static _Thread_local bool has_run;
    if (PLANTED(run_leaks_descriptor) || (PLANTED(thread_keeps_descriptor) && !has_run)) {
        syscall(SYS_eventfd2, 0, 0);
    }
    has_run = true;
    if (PLANTED(empty_run_waits) && !has_work()) {
        await_events(-1);
    }
    while (has_work()) {
        bool busy = first_ready() != NULL;
        if ((!busy || !PLANTED(descriptors_only_when_idle)) &&
            !await_events(busy ? 0 : idle_ms())) {
            return;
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
    while (PLANTED(sleep_hangs)) {
        sched_yield();
    }
    park(ms);
}

/* A condition variable is a count of the signals that it wrongly keeps. */
void *sc_cond_create(void) {
    return calloc(1, sizeof(int));
}

void sc_cond_destroy(void *cond) {
    free(PLANTED(condition_leaked) ? NULL : cond);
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
