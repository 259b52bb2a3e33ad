/* The supervisor talks to the harness and forks a worker, which alone runs the subject's code.
 * The two share a mailbox, so the worker's records survive however it dies.
 *
 * The files are listed from the lowest layer up. A file calls only those before it. */
#ifndef SCA_SUPERVISOR_H
#define SCA_SUPERVISOR_H

#include "wire.h"

#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#define SCA_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SCA_NOINLINE __attribute__((noinline))

enum { SCA_FAILURE_BYTES = 160 };
#define SCA_MEMORY_LIMIT_BYTES (UINT64_C(1) << 30)

struct sca_mailbox {
    sem_t request_ready;
    volatile word progress;
    volatile struct sca_summary summary;
    _Atomic word trace_words;
    char failure[SCA_FAILURE_BYTES]; /* the message for SCA_VIOLATED and SCA_AGENT_FAILED */
    word request[SCA_REQUEST_WORDS];
    word trace[SCA_TRACE_WORDS];
};

/* The call-backs: each agent (agent/, runtime/, bench/) defines these for the supervisor. */
word sca_features(void);               /* runs in the supervisor: no call into the subject */
void sca_prepare(const word *request); /* once, before the subject's constructors */
void sca_serve(const word *request);   /* for each request */
/* Optional: records what is known of the address at which the worker crashed. */
__attribute__((weak)) void sca_explain_fault(uintptr_t address);
/* Optional: after all constructors, turns a protection on and calls `serve`, which never returns.
 */
__attribute__((weak)) void sca_serve_protected(void (*serve)(void));

/* mailbox.c */
extern struct sca_mailbox *sca_mailbox;
void sca_begin_step(size_t step);
void sca_record(unsigned kind, unsigned lane, word step, const word *values, size_t count);
#define SCA_RECORD(kind, lane, step, ...)                                                          \
    sca_record(kind, lane, step, (const word[]){__VA_ARGS__},                                      \
               sizeof((const word[]){__VA_ARGS__}) / sizeof(word))
_Noreturn void sca_end(enum sca_ending ending);
/* Ends the request, because a protection objects to the instruction at `pc`. */
_Noreturn void sca_end_violated(const char *message, word pc);
/* The system refused something that the harness itself needs. The check gets an error, "cannot
 * ACTION: REASON", and the subject is not blamed. sca_fail also ends the process. */
void sca_note_failure(const char *action, int error);
_Noreturn void sca_fail(const char *action, int error);
/* The C library's mmap, which the agent replaces. Its system call differs between targets. */
void *sca_system_mmap(void *address, size_t bytes, int protection, int flags, int descriptor,
                      int64_t offset);
/* Maps memory that no replaced allocator knows of. */
void *sca_reserve(size_t bytes, int sharing);

/* proc.c: safe in a signal handler. */
struct sca_usage {
    char state; /* as ps shows it; 0 if it cannot be read, and then errno says why */
    word cpu_ms, resident_bytes;
};
struct sca_usage sca_process_usage(pid_t process);
struct sca_usage sca_thread_usage(pid_t process, pid_t thread);
/* Whether a thread in this state has a core, or waits only for a core or the disk. */
static inline bool sca_is_runnable(char state) {
    return state == 'R' || state == 'D';
}

/* crashes.c */
enum { SCA_LOCATE_SIGNAL = SIGXCPU, SCA_SIGNAL_STACK_BYTES = 128 * 1024 };
void sca_catch_crashes(void);
void sca_on_crash(int signal, siginfo_t *info, void *context);
void sca_use_signal_stack(void *stack);
/* In a handler with this context, calls a function that takes a backtrace. */
void sca_call_to_unwind(void (*function)(void *), void *argument, const void *context);
void sca_handle(int signal, void (*handler)(int, siginfo_t *, void *));
/* Runs `action`; if it faults, returns false with the address in `fault`. */
bool sca_runs_without_fault(void (*action)(void *), void *argument, uintptr_t *fault);

/* worker.c */
void sca_worker_begin(pid_t supervisor);
/* fork, for a copy that lives on. The copy has a mailbox that nobody reads. */
pid_t sca_fork_worker(void);

/* channel.c: each function that reads or writes returns false if the harness has gone. */
enum { SCA_OUTPUT_BYTES = 2048 };
bool sca_greet(void);
/* Puts a request in the mailbox. */
bool sca_read_request(int descriptor, struct sca_request_header *header);
/* Moves the mailbox's contents into the answer. Returns whether the batch should go on. */
bool sca_add_reply(const char *output, size_t output_bytes);
bool sca_send_answer(void);

/* descendants.c */
void sca_choose_tag(void);
void sca_tag_this_process(void);
/* Kills every process that descends from a worker, even outside its process group. */
void sca_kill_tagged(void);

/* watchdog.c */
enum { SCA_TICK_MS = 25 };
struct sca_watchdog {
    word next_tick_ms;
    word progress;
    word cpu_ms;
    word stalled_ms;
    word stalled_ticks;
};
enum sca_ending sca_watch(struct sca_watchdog *watchdog, pid_t worker, word time_limit_ms);

#endif
