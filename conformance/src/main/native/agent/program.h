/* What the harness asks for, and the records that answer it. Program.java and Trace.java hold the
 * other side. An actor is a coroutine or a thread's own context (a root). */
#ifndef SCA_PROGRAM_H
#define SCA_PROGRAM_H

#include "supervisor.h"

enum { SCA_ROOTS = 4, SCA_ACTORS = 2048, SCA_SHARED_STACKS = 16, SCA_LANES = 4 };
#define SCA_NONE (~(word)0)

enum sca_operation {
    SCA_RESUME,
    SCA_YIELD,
    SCA_TRANSFER,
    SCA_FINISH,
    SCA_CREATE,
    SCA_DESTROY,
    SCA_FILL,
    SCA_OVERFLOW,
    SCA_HAND_OVER,
    SCA_RETIRE,
    SCA_OPEN_STACK,
    SCA_CLOSE_STACK,
};

/* What to observe beyond arrivals. */
enum sca_watch {
    SCA_WATCH_MEMORY = 1 << 0, /* damage to the heap */
    SCA_WATCH_BOUNDS = 1 << 1, /* and writes just outside what creation allocated */
    SCA_WATCH_LIVE_MARKER = 1 << 2,
    SCA_WATCH_DEAD_MARKER = 1 << 3,
    SCA_WATCH_TABLES = 1 << 4,
    SCA_WATCH_FRAME_LINKS = 1 << 5,
    SCA_WATCH_WORKLOAD = 1 << 6,
    SCA_WATCH_EXCEPTIONS = 1 << 7,
    SCA_WATCH_GUARD_SIZE = 1 << 8,
    SCA_WATCH_CALLS = 1 << 9, /* those inside a switch, while it is stepped */
};

struct sca_step {
    word operation;
    word actor;
    word target;  /* an actor; for the stack operations, a shared stack */
    word next;    /* who runs after this step */
    word size;    /* of a stack to create or fill, or of each frame under a switch */
    word detail;  /* a new stack's offset, or the number of frames under a switch */
    word stack;   /* the target's shared stack */
    word evicted; /* whose bytes must leave that stack */
    word control; /* floating-point control state to set first */
    word site;    /* which C++ construct the switch is made from */
};

struct sca_program {
    word salt;
    word watch;
    word lanes;        /* copies of the schedule, each on a thread of its own */
    word page_size;    /* to simulate, or 0 */
    word failing_call; /* which mapping or protection call fails, from 1; or 0 */
    word signals;      /* how many instructions get a signal frame; SCA_NONE for no stepping */
    word step_count;
    struct sca_step steps[];
};

enum sca_record_kind {
    SCA_CREATED = 1,
    SCA_DEPARTED,
    SCA_ARRIVED,
    SCA_CHANGED,
    SCA_DAMAGED,
    SCA_MARKER,
    SCA_DEAD_COPY,
    SCA_FLOOR,
    SCA_WALKED,
    SCA_COMPUTED,
    SCA_CAUGHT,
    SCA_STEPPED,
    SCA_ENDED,
    SCA_CLOBBERED,
};

/* Slots of one actor at one step. Values.java names them. */
enum {
    SCA_SLOT_REGISTER = 0,
    SCA_SLOT_ARGUMENT = 64,
    SCA_SLOT_TOKEN,
    SCA_SLOT_THREAD_LOCAL,
    SCA_SLOT_EXCEPTION,
    SCA_SLOT_MARKER = 72,
    SCA_SLOT_POKED = 76,
    SCA_SLOT_DEAD = 80,
    SCA_SLOT_LOCAL = 96,
    SCA_SLOT_FRAME = 256,
};

/* Junk that the agent spreads, so that a report can tell where a stray value came from. */
#define SCA_JUNK_UNWRITTEN UINT64_C(0xa5a5a5a5a5a5a5a5)
#define SCA_JUNK_FREED UINT64_C(0xdfdfdfdfdfdfdfdf)
#define SCA_JUNK_SIGNAL UINT64_C(0x9696969696969696)
#define SCA_JUNK_FILL UINT64_C(0xc7c7c7c7c7c7c7c7)
#define SCA_JUNK_FENCE UINT64_C(0xfbfbfbfbfbfbfbfb)

/* One-to-one, so the harness can work out whose value it is looking at. */
static inline word sca_value(word salt, word actor, word step, word slot) {
    word mixed = ((slot << 32 | actor << 20 | step) + salt) * UINT64_C(0x9e3779b97f4a7c15);
    return mixed ^ mixed >> 32;
}

#endif
