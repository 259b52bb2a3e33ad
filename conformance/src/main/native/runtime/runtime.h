/* The program that drives a runtime adapter. It runs tasks and reports what they saw; the harness
 * judges. Its own calls on descriptors go through syscall(), past any hook. */
#ifndef SCA_RUNTIME_H
#define SCA_RUNTIME_H

#include "../agent/adapter.h"
#include "clock/clock.h"
#include "supervisor.h"

enum { SCA_TASKS = 16, SCA_ARGUMENTS = 6, SCA_MOST_BYTES = 32768 };

/* The order is that of Verb in the harness, which also gives each one's arguments. */
enum sca_verb {
    SCA_YIELD,
    SCA_SPAWN,
    SCA_SPAWN_SHARED,
    SCA_SPIN,
    SCA_SLEEP,
    SCA_WORK,
    SCA_SET_WALL_CLOCK,
    SCA_WAIT,
    SCA_SIGNAL,
    SCA_BROADCAST,
    SCA_POLL,
    SCA_POLL_TWO,
    SCA_READ,
    SCA_WRITE,
    SCA_CLOSE,
    SCA_CLOSE_ANYWAY,
    SCA_HANG_UP,
    SCA_REOPEN,
    SCA_CALL_SOCKET,
    SCA_CALL_CONNECT,
    SCA_CALL_RECEIVE,
    SCA_CALL_SEND,
    SCA_CALL_POLL,
    SCA_CALL_ACCEPT,
    SCA_CALL_SLEEP,
    SCA_CALL_SET_MODE,
    SCA_CALL_SET_TIMEOUT,
    SCA_CALL_DUP,
    SCA_CALL_CLOSE,
    SCA_PEER_SENDS,
    SCA_PEER_CLOSES,
};

struct sca_step {
    word task, verb;
    int64_t argument[SCA_ARGUMENTS];
};

/* Session.java has the same values. */
enum sca_mode { SCA_PROBE, SCA_RUN_TASKS, SCA_COMPARE_CALLS };

struct sca_request {
    word mode, step_count;
    struct sca_step steps[];
};

/* The order is that of Event.Kind. */
enum sca_event {
    SCA_STARTED = 1,
    SCA_CALLED,
    SCA_RETURNED,
    SCA_FINISHED,
    SCA_IDLE,
    SCA_RUN_RETURNED,
    SCA_NOT_CREATED,
    SCA_FRAME_CHANGED,
    SCA_PLAIN_RETURNED,
    SCA_PLAIN_WAITS,
    SCA_HOOKS_FOUND,
    SCA_PROBED,
};

/* What a step gave. The meaning of `detail` depends on the step. */
struct sca_result {
    int64_t value;
    int error;
    int64_t detail;
};

/* time.c */
extern struct sca_clock *sca_clock;
void sca_start_clock(bool is_virtual);
void sca_begin_program(void);
/* Notes when the task's wait should end, so that idle time can be skipped up to then. */
void sca_expect_wake(unsigned task, int64_t timeout_ms);
void sca_work(int64_t ms);
void sca_note(enum sca_event event, unsigned task, word step, struct sca_result result);

/* tasks.c */
void sca_run_tasks(const struct sca_request *request);
/* Ends the process if `created` is false. */
void sca_require(bool created, word step);

/* channels.c */
extern word sca_readiness;
void sca_open_channels(const struct sca_request *request);
void sca_close_channels(void);
/* Asks the kernel what is ready now, for `sca_readiness`. */
void sca_survey_channels(void);
bool sca_channel_step_applies(const struct sca_step *step);
struct sca_result sca_channel_step(const struct sca_step *step);
/* Bytes that repeat only after a long way. SCA_MOST_BYTES of them can be read. */
const unsigned char *sca_pattern(word offset);

/* calls.c */
void sca_compare_calls(const struct sca_request *request);

/* peers.c */
void sca_await_handshake(void);

#endif
