/* The messages between the supervisor and the harness (Supervisor.java).
 * WireProtocolIT fails if the two sides differ. */
#ifndef SCA_WIRE_H
#define SCA_WIRE_H

#include <stdint.h>

/* The same on every target, in the target's byte order. An address or a stack slot is a uintptr_t.
 */
typedef uint64_t word;

/* The descriptors of the channel. */
enum { SCA_REQUESTS = 3, SCA_REPLIES = 4 };

enum { SCA_REQUEST_WORDS = 1 << 20, SCA_TRACE_WORDS = 1 << 22, SCA_CRASH_FRAMES = 8 };
/* A zero ends the frames of a crash, so this stands for a pc of zero. */
enum { SCA_NULL_PC = 1 };
enum { SCA_MOST_MODULES = 64, SCA_PATH_BYTES = 512 };
#define SCA_GREETING UINT64_C(0x3174656572676373)

/* A piece of loaded code. */
struct sca_module {
    word bias, start, end;
    char path[SCA_PATH_BYTES];
};

/* Sent once, without the unused modules. */
struct sca_greeting {
    word magic, features, module_count;
    struct sca_module modules[SCA_MOST_MODULES];
};

enum { SCA_FRESH_WORKER = 1, SCA_MORE_FOLLOW = 2 };

/* The request's words follow. */
struct sca_request_header {
    word words, flags, time_limit_ms;
};

/* How a request ended. */
enum sca_ending {
    SCA_RUNNING,
    SCA_COMPLETED,
    SCA_STOPPED,
    SCA_SIGNALLED,
    SCA_EXITED,
    SCA_HUNG,
    SCA_OUT_OF_MEMORY,
    SCA_FORKED,
    /* For these two, the reply's output is the message. */
    SCA_VIOLATED,
    SCA_AGENT_FAILED,
};

/* The step while the subject's constructors run. */
#define SCA_AT_START_UP (~(word)0)

struct sca_summary {
    word ending;
    word code; /* the signal or exit status */
    word step;
    word fault_address;
    word interrupted_pc;
    word interruptions;
    word frames[SCA_CRASH_FRAMES];
};

/* The trace follows, and then the end of what the subject printed. */
struct sca_reply_header {
    struct sca_summary summary;
    word trace_words, output_bytes;
};

/* The first word of a record in the trace. `count` words follow. */
#define SCA_RECORD_HEADER(kind, lane, count, step)                                                 \
    ((word)(kind) | (word)(lane) << 8 | (word)(count) << 16 | (word)(step) << 32)

#endif
