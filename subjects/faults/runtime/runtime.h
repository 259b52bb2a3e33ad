/* A small runtime on ucontext. With no flag it is correct. -DFAULT=name plants one fault of
 * faults.txt, or one habit that is unusual but legal. */
#ifndef RUNTIME_H
#define RUNTIME_H

#define _GNU_SOURCE
#include "../fault.h"

#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <switchcheck.h>
#include <ucontext.h>

/* A legal habit that can go with any fault: a clock is reread only after so much real time. */
#ifndef CLOCK_CACHE_US
#define CLOCK_CACHE_US (PLANTED(clock_is_cached) ? 500 : 0)
#endif

#define NEVER INT64_MAX
enum { MOST_TASKS = 64, MOST_ENTRIES = 8, STACK_BYTES = 128 * 1024 };

struct stack {
    struct task *occupant;
    _Alignas(16) char bytes[STACK_BYTES];
};

struct task {
    enum { FREE, READY, WAITING, FINISHED } state;
    sc_entry entry;
    void *arg;
    ucontext_t context;
    bool started, hooked, shares, timed_out, interrupted;
    struct stack *stack;
    char *saved;
    size_t live_bytes;
    int64_t ticket; /* The ready task with the lowest runs first. */
    int64_t deadline;
    void *cond;
    struct pollfd entries[MOST_ENTRIES], *callers_entries;
    int entry_count;
    int process; /* in which its poll began */
};

extern struct task tasks[MOST_TASKS], *running;

/* scheduler.c */
void wake(struct task *task);
/* Returns false on a time-out. */
bool park(int timeout_ms);

/* io.c: waits for up to `timeout_ms` (-1: no limit), and wakes the tasks whose entries are ready.
 * Returns false if a signal ended the wait. */
bool await_descriptors(int timeout_ms);
/* Like EPOLL_CTL_DEL, which works on the parent's set too. */
void stop_watching(int fd);

#endif
