/* The plan that the harness sends (PlanEncoder.java), and the records that answer it
 * (Observation.java). WireProtocolIT fails if the two sides differ.
 *
 * An actor is a coroutine, or a thread's own context (a root). */
#ifndef SCA_PLAN_H
#define SCA_PLAN_H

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
    SCA_WATCH_INTERRUPTED_WALKS = 1 << 10,
    SCA_WATCH_PROCESS = 1 << 11,
    SCA_WATCH_FORK = 1 << 12,
    SCA_WATCH_LAZY_SAVE = 1 << 13,
    SCA_WATCH_REFUSALS = 1 << 14,
    SCA_WATCH_FAKE_STACKS = 1 << 15,   /* AddressSanitizer's */
    SCA_WATCH_SHADOW_STACKS = 1 << 16, /* Only a call that maps one can be the failing call. */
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
    word site;    /* what kind of code the switch is made from */
};

/* From the architecture's table. */
struct sca_target {
    word slots;
    word frame_slot;     /* of the frame pointer, or SCA_NONE */
    word integer_places; /* a bit for each callee-saved register of a signal's context */
    word red_zone, caller_area, signal_frame;
};

struct sca_plan {
    struct sca_target target;
    word watch;
    word lanes;        /* copies of the schedule, each on a thread of its own */
    word page_size;    /* to simulate, or 0 */
    word failing_call; /* which mapping or protection call fails, from 1; or 0 */
    word signals;      /* how many instructions get a signal frame; SCA_NONE for no stepping */
    word step_count;
    struct sca_step steps[];
};

/* Each is named after its record in Observation.java. */
enum sca_record_kind {
    SCA_CREATED = 1,
    SCA_DEPARTED,
    SCA_ARRIVED,
    SCA_CHANGED,
    SCA_DAMAGED,
    SCA_MARKER,
    SCA_DEAD_COPY,
    SCA_STACK_LIMIT,
    SCA_WALKED,
    SCA_COMPUTED,
    SCA_CAUGHT,
    SCA_STEPPED,
    SCA_ENDED,
    SCA_CLOBBERED,
    SCA_BLOCKED,
    SCA_COMPARED,
    SCA_SHIFTED,
};

/* The first word of SCA_COMPARED. Then come what it was, and what it is. */
enum sca_state {
    SCA_STATE_SIGNAL_MASK,
    SCA_STATE_SIGNAL_STACK,
    SCA_STATE_WAITING_ERRNO,
    SCA_STATE_FORKED_CHILD,
    SCA_STATE_LAZY_SAVE,
    SCA_STATE_SANITIZER_STACK,
    SCA_STATE_HELD_BYTES,
};

/* The first word of SCA_DAMAGED. */
enum sca_damage { SCA_ABOVE, SCA_BELOW, SCA_AFTER_FREE, SCA_BAD_FREE, SCA_NO_SIGNAL_ROOM };

/* The first word of SCA_STACK_LIMIT: what lies below the stack. */
enum sca_boundary {
    SCA_BOUNDARY_GUARD,
    SCA_BOUNDARY_HEAP_EDGE,
    SCA_BOUNDARY_MAPPING_EDGE,
    SCA_BOUNDARY_DATA_EDGE,
    SCA_BOUNDARY_HOLE,
    SCA_BOUNDARY_NEIGHBOUR,
    SCA_BOUNDARY_RECORD,
    SCA_BOUNDARY_NOTHING,
};

/* The first word of SCA_WALKED. */
enum sca_walk_end {
    SCA_WALK_CLEAN,
    SCA_WALK_FAULT,
    SCA_WALK_NOT_CODE,
    SCA_WALK_STRAY_LINK,
    SCA_WALK_ENDLESS,
    SCA_WALK_WRONG_SP,
    SCA_WALK_WRONG_FRAME_POINTER,
    SCA_WALK_BLIND
};

/* Slots of one actor at one step (Values.java). */
enum {
    SCA_SLOT_REGISTER = 0,
    SCA_SLOT_ARGUMENT = 64,
    SCA_SLOT_TOKEN,
    SCA_SLOT_THREAD_LOCAL,
    SCA_SLOT_EXCEPTION,
    SCA_SLOT_LAZY_SAVE,
    SCA_SLOT_MARKER = 72,
    SCA_SLOT_POKED = 76,
    SCA_SLOT_DEAD = 80,
    SCA_SLOT_BASE = 88,
    SCA_SLOT_LOCAL = 96,
    SCA_SLOT_FRAME = 256,
};

/* Patterns that the agent fills memory with, so that a report can say where a value came from. */
#define SCA_JUNK_UNWRITTEN UINT64_C(0xa5a5a5a5a5a5a5a5)
#define SCA_JUNK_FREED UINT64_C(0xdfdfdfdfdfdfdfdf)
#define SCA_JUNK_SIGNAL_FRAME UINT64_C(0x9696969696969696)
#define SCA_JUNK_FILL UINT64_C(0xc7c7c7c7c7c7c7c7)
#define SCA_JUNK_FENCE UINT64_C(0xfbfbfbfbfbfbfbfb)

/* One-to-one, so the harness can work out whose value it is looking at. */
#define SCA_SPREAD(bits) ((uint32_t)((uint32_t)(bits) + 0x85a308d3U) * 0x9e3779b1U)
#define SCA_MIX(bits) (SCA_SPREAD(bits) ^ SCA_SPREAD(bits) >> 16)
#define SCA_PACK(lane, actor, step, slot)                                                          \
    ((lane) << 30 | ((slot) < 0x2000 ? (slot) : (slot) % 0x2000 | 0x1000) << 17 |                  \
     ((slot) == SCA_SLOT_ARGUMENT ? (actor) : (step)))
#define SCA_WIDEN(low, actor, slot) ((word)SCA_MIX((low) ^ ((actor) << 20 | (slot))) << 32 | (low))

/* Its low 32 bits are unique by themselves. */
static inline word sca_value(uint32_t lane, uint32_t actor, uint32_t step, uint32_t slot) {
    uint32_t low = SCA_MIX(SCA_PACK(lane, actor, step, slot));
    return SCA_WIDEN(low, actor, slot);
}

#endif
