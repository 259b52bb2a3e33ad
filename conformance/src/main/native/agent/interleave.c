/* Makes races show on every run. At each instruction of its switches, the first lane waits while
 * every other lane makes one whole switch. Those lanes repeat their schedule until this ends.
 *
 * Another lane still runs for a moment after it gives back its turn, while the first lane's traps
 * are patched into any code that the subject calls. So its waiting uses no code of libc or libgcc:
 * only plain loads and stores, and the probe's own system call. No trap is placed in that code. */
#include "session.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MOST_INTERRUPTIONS = 2000, TICK_NS = 3000000, TICKS_UNTIL_BLOCKED = 100 };
enum turn { RUNNING, PARKED };

static atomic_bool active;
static word lanes, interruptions;
static atomic_uint turns[SCA_LANES];
static struct {
    pid_t id;
    clockid_t cpu_clock;
} threads[SCA_LANES];

/* Inlined, so that sca_begins_waiting_code knows every function that a waiting lane enters. */
__attribute__((always_inline)) static inline void set_turn(word lane, enum turn turn) {
    turns[lane] = turn;
    sca_probe_syscall(&turns[lane], FUTEX_WAKE_PRIVATE, 1, NULL, SYS_futex);
}

/* Returns false if the lane is still running after the time-out, or a signal cut that short. */
static bool parks(word lane, const struct timespec *timeout) {
    while (turns[lane] == RUNNING) {
        long end = sca_probe_syscall(&turns[lane], FUTEX_WAIT_PRIVATE, RUNNING, timeout, SYS_futex);
        if (end == -ETIMEDOUT || (end == -EINTR && timeout != NULL)) {
            return false;
        }
    }
    return true;
}

/* Whether the lane is ready to run, and has not run since its CPU time was `cpu_ns`. */
static bool waits_for_core(word lane, word *cpu_ns) {
    int saved_errno = errno;
    struct timespec used = {0};
    syscall(SYS_clock_gettime, threads[lane].cpu_clock, &used);
    word before = *cpu_ns;
    *cpu_ns = (word)used.tv_sec * 1000000000 + (word)used.tv_nsec;
    char state = sca_thread_usage(getpid(), threads[lane].id).state;
    if (state == 0 && errno != ENOENT && errno != ESRCH) {
        sca_fail("read a thread's state in /proc", errno);
    }
    errno = saved_errno;
    return sca_is_runnable(state) && *cpu_ns == before;
}

/* Waits for the lane to make its switch. It is blocked if it sleeps or spins instead. Time that it
 * waits for a core does not count, so the machine's load does not change the answer. */
static bool is_blocked(word lane) {
    static const struct timespec tick = {.tv_nsec = TICK_NS};
    word cpu_ns = 0;
    for (int ticks = 0; ticks < TICKS_UNTIL_BLOCKED;) {
        if (parks(lane, &tick)) {
            return false;
        }
        if (!waits_for_core(lane, &cpu_ns)) {
            ticks++;
            sca_mailbox->progress++; /* This wait is not a hang. */
        }
    }
    return true;
}

void sca_prepare_interleaving(const struct sca_plan *plan) {
    lanes = plan->lanes;
    interruptions = 0;
    active = lanes > 1 && plan->signals != SCA_NONE;
    for (word lane = 1; lane < lanes; lane++) {
        turns[lane] = RUNNING;
    }
}

void sca_join_interleaving(unsigned lane) {
    threads[lane].id = gettid();
    pthread_getcpuclockid(pthread_self(), &threads[lane].cpu_clock);
}

void sca_begin_interleaving(void) {
    for (word lane = 1; active && lane < lanes; lane++) {
        parks(lane, NULL);
    }
}

bool sca_is_interleaving(void) {
    return active;
}

void sca_end_interleaving(void) {
    active = false;
    for (word lane = 1; lane < lanes; lane++) {
        set_turn(lane, RUNNING);
    }
}

void sca_await_interruption(unsigned lane) {
    if (active) {
        set_turn(lane, PARKED);
    }
    while (active && turns[lane] == PARKED) {
        sca_probe_syscall(&turns[lane], FUTEX_WAIT_PRIVATE, PARKED, NULL, SYS_futex);
    }
}

/* For arch/breakpoints.h. */
bool sca_begins_waiting_code(uintptr_t address) {
    return address == sca_arch_code_address((uintptr_t)sca_probe_syscall) ||
           address == sca_arch_code_address((uintptr_t)sca_await_interruption);
}

/* A blocked lane needs a lock that the first one holds. That is legal, so from then on all lanes
 * run freely, and the trace says so. */
bool sca_let_others_switch(const struct sca_session *session) {
    for (word lane = 1; active && lane < lanes; lane++) {
        set_turn(lane, RUNNING);
        if (is_blocked(lane)) {
            sca_record(SCA_BLOCKED, session->lane, session->step, NULL, 0);
            sca_end_interleaving();
        } else if (++interruptions == MOST_INTERRUPTIONS) {
            sca_end_interleaving();
        }
    }
    return active;
}
