/* One thread's ready queue, timers and poller. Like the other headers in this folder, it is shared
 * with the hooks and the libco API but is not installed and promises nothing. */
#ifndef SWCO_RT_SCHEDULER_H
#define SWCO_RT_SCHEDULER_H

#include "deadline.h"
#include "poller.h"
#include "wheel.h"

struct scheduler {
    struct swco_task *running;
    struct list ready;
    uint64_t turn;
    size_t unfinished; /* Spawned tasks only. */
    size_t expecting;  /* Tasks that another thread may wake. */
    uint64_t next_audit;
    unsigned stops_seen;
    bool short_of_memory;
    struct poller poller;
    struct wheel wheel;
};

/* NULL until the thread makes its first task. */
extern _Thread_local struct scheduler *swco_rt_scheduler;

/* Returns the thread's scheduler, made if need be, or NULL with errno. */
struct scheduler *swco_rt_start_scheduler(void);

/* Waits for work, at most `longest_ms` unless that is negative, then runs each ready task once. */
void swco_rt_run_turn(struct scheduler *scheduler, int longest_ms);

/* Call before closing these numbers, or once they have been handed out again. Keeps errno. */
void swco_rt_forget_fds(unsigned first, unsigned last);

#endif
