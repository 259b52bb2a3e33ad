/* The program that drives a runtime adapter. It runs tasks and reports what they saw; the harness
 * judges. Its own calls on descriptors go through syscall(), past any hook.
 *
 * The files are listed from the lowest layer up. A file calls only those before it. */
#ifndef SCA_RUNTIME_H
#define SCA_RUNTIME_H

#include "../agent/adapter.h"
#include "script.h"
#include "supervisor.h"

/* What a step gave. The meaning of `detail` depends on the step. */
struct sca_result {
    int64_t value;
    int error;
    int64_t detail;
};

/* What SYS_ppoll and SYS_clock_gettime take, however wide libc's time_t is. */
struct sca_kernel_time {
    long seconds, nanoseconds;
};

/* Tells the watchdog that a long step is the agent's own doing. */
static inline void sca_show_progress(void) {
    sca_mailbox->progress++;
}

/* numbers.c */
void sca_raise_descriptor_limit(void);
int64_t sca_descriptor_limit(void);
/* Takes every free descriptor number below `number`, until sca_free_numbers, which keeps errno. */
void sca_occupy_numbers(int number);
void sca_free_numbers(void);

/* resources.c */
int64_t sca_heap_in_use(void);
int sca_descriptors_in_use(void);

/* ends.c */
/* One end of a pipe or socket pair, from its opening to its closing. A task that still waits for
 * it after that keeps this record, while a reopened channel gets new ones. */
struct sca_channel_end {
    int fd;
    bool open, writing;
    unsigned waiters;
    word next_read, next_write; /* places in the pattern */
};
extern struct sca_channel_end *sca_ends[SCA_ENDS];
extern word sca_readiness;
void sca_open_channels(const struct sca_script *script);
/* Its ends get the first free numbers from `number` on. */
void sca_open_channel(int64_t channel, int number);
bool sca_is_open(int64_t end);
/* Asks the kernel what is ready now, for `sca_readiness`. */
void sca_update_readiness(void);
/* Bytes that repeat only after a long way. SCA_MOST_BYTES of them can be read. */
const unsigned char *sca_pattern(word offset);

/* interrupts.c: the times at which a handled signal is to arrive. */
void sca_forget_interrupts(void);
void sca_plan_interrupt(int64_t time);
int64_t sca_next_interrupt(void);
/* Sends the next one. Returns whether the handler ran, which a blocked signal's does not. */
bool sca_interrupt(void);

/* time.c */
extern struct sca_clock *sca_clock;
void sca_start_clock(const struct sca_script *first);
void sca_begin_script(const struct sca_script *script);
/* Notes when the task's wait should end, so that idle time can be skipped up to then. */
void sca_expect_wake(unsigned task, int64_t timeout_ms);
void sca_work(int64_t ms);
void sca_move_wall_clock(int64_t seconds);
void sca_note(enum sca_event event, unsigned task, word step, struct sca_result result);
/* Ends the process if the adapter could not create what the step needs. */
void sca_require_created(bool created, word step);

/* crowd.c */
struct sca_result sca_run_crowd(unsigned task, int count);

/* shortages.c */
/* False for an allocation if the subject's malloc is not libc's. */
bool sca_can_lack(int64_t lack);
void sca_begin_shortage(int64_t lack);
/* Does nothing if there is none. */
void sca_end_shortage(void);
/* Spawns a task in a shortage, again and again if that is refused, and runs it. */
void sca_spawn_lacking(int64_t lack);
struct sca_result sca_spawn_lacking_result(int64_t lack);

/* forks.c: an heir goes on with the script, and in a sleeper no task takes another step. */
extern enum sca_process { SCA_WORKER, SCA_HEIR, SCA_SLEEPER } sca_process;
void sca_go_on_in_child(void);
struct sca_result sca_fork_sleeper(unsigned task);
void sca_close_in_vfork_child(int fd);

/* polls.c */
/* For the task's next poll with fillers; -1 means nothing. */
void sca_plan_lack(unsigned task, int64_t lack);
struct sca_result sca_poll_step(const struct sca_step *step);

/* channels.c */
void sca_close_channels(void);
bool sca_channel_step_applies(const struct sca_step *step);
struct sca_result sca_channel_step(const struct sca_step *step);

/* tasks.c */
void sca_run_tasks(const struct sca_script *requested);

/* calls.c */
void sca_compare_calls(const struct sca_script *script);

#endif
