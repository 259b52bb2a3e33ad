/* The supervisor talks to the harness and forks a worker, which alone runs the subject's code.
 * The two share a mailbox, so what the worker saw survives whatever way it dies. */
#ifndef SCA_SUPERVISOR_H
#define SCA_SUPERVISOR_H

#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef uint64_t word;

#define SCA_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SCA_NOINLINE __attribute__((noinline))

enum { SCA_REQUEST_WORDS = 1 << 20, SCA_TRACE_WORDS = 1 << 22, SCA_CRASH_FRAMES = 8 };

/* How a request ended. The order is that of Ending.Kind in the harness. */
enum sca_ending {
    SCA_RUNNING,
    SCA_COMPLETED,
    SCA_STOPPED,
    SCA_SIGNALLED,
    SCA_EXITED,
    SCA_HUNG,
    SCA_OUT_OF_MEMORY,
    SCA_FORKED,
};

struct sca_summary {
    word ending;
    word code; /* the signal or exit status */
    word step;
    word fault_address;
    word interrupted_pc;
    word interruptions;
    word frames[SCA_CRASH_FRAMES];
};

struct sca_mailbox {
    sem_t request_ready;
    volatile word progress;
    volatile struct sca_summary summary;
    _Atomic word trace_words;
    word request[SCA_REQUEST_WORDS];
    word trace[SCA_TRACE_WORDS];
};

extern struct sca_mailbox *sca_mailbox;

/* Defined by the program that is linked with the supervisor. */
word sca_features(void);               /* runs in the supervisor: no call into the subject */
void sca_prepare(const word *request); /* once, before the subject's constructors */
void sca_serve(const word *request);   /* for each request */
/* Optional: records what is known of the address at which the worker crashed. */
__attribute__((weak)) void sca_explain_fault(word address);
/* Optional: once, after all constructors. */
__attribute__((weak)) void sca_constructed(void);

/* supervisor.c */
_Noreturn void sca_quit(void);

/* channel.c */
enum { SCA_REQUESTS = 3, SCA_REPLIES = 4, SCA_OUTPUT_BYTES = 2048 };
enum { SCA_FRESH_WORKER = 1, SCA_MORE_FOLLOW = 2 };
void sca_greet(void);
/* Puts a request in the mailbox, and returns its flags. */
word sca_read_request(int descriptor, word *patience_ms);
/* Empties the mailbox into the answer. Returns whether the batch is worth going on with. */
bool sca_add_reply(const char *output, size_t output_bytes);
void sca_send_answer(void);

/* worker.c */
void sca_worker_begin(pid_t supervisor);
void sca_begin_step(word step);
void sca_record(unsigned kind, unsigned lane, word step, const word *values, size_t count);
#define SCA_RECORD(kind, lane, step, ...)                                                          \
    sca_record(kind, lane, step, (const word[]){__VA_ARGS__},                                      \
               sizeof((const word[]){__VA_ARGS__}) / sizeof(word))
_Noreturn void sca_end(enum sca_ending ending);
/* Memory that no interposed allocator knows of. */
void *sca_reserve(size_t bytes, int sharing);

/* crashes.c */
enum { SCA_LOCATE_SIGNAL = SIGXCPU, SCA_SIGNAL_STACK_BYTES = 128 * 1024 };
void sca_catch_crashes(void);
void sca_use_signal_stack(void *stack);
void sca_handle(int signal, void (*handler)(int, siginfo_t *, void *));
/* Runs `action`; if it faults, returns false with the address in `fault`. */
bool sca_survives(void (*action)(void *), void *argument, word *fault);

/* strays.c */
void sca_choose_tag(void);
void sca_wear_tag(void);
/* Kills every process that descends from a worker, wherever it has gone. */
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
enum sca_ending sca_watch(struct sca_watchdog *watchdog, pid_t worker, word patience_ms);

#endif
