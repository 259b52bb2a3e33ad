/* The records that a switch reads and writes, and the short paths of resume and yield.
 *
 * Private: swco's sources use it, and so does swco.h under SWCO_INLINE_SWITCH. */
#ifndef SWCO_RECORDS_H
#define SWCO_RECORDS_H

#include <stdbool.h>
#include <stdint.h>

#include "../swco.h"
#include "thread_name.h"

#define SWCO_INLINE static inline __attribute__((always_inline))
#define SWCO_LIKELY(condition) __builtin_expect(!!(condition), 1)

#if defined(__arm__) && !defined(__ARM_DWARF_EH__) && !defined(__USING_SJLJ_EXCEPTIONS__)
#define SWCO_ARM_EHABI 1
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* An active coroutine's resumer (NULL for the root), or else an odd mark. A suspended coroutine
 * whose frames are in place is marked with its thread's id, so that one comparison clears it to
 * run. */
typedef union swco_link {
    swco *resumer;
    uintptr_t mark;
} swco_link;

/* Five words fill one of malloc's size classes, and a program may hold millions. */
struct swco {
    union {
        void *sp;
        void *arg; /* while new */
    };
    swco_link link;
    struct swco_stack *stack;
    union {
        struct swco_saved *saved; /* room for its frames while another occupies the stack */
        swco_entry entry;         /* while new */
    };
    void *data;
};

/* __cxa_eh_globals of the Itanium C++ ABI. */
struct swco_exceptions {
    void *caught;
    unsigned uncaught;
#ifdef SWCO_ARM_EHABI
    void *propagating; /* those whose clean-ups are running */
#endif
};

struct swco_thread_record {
    swco *current;
    uintptr_t id;     /* odd and unique; 0 until the thread maps a stack */
    size_t displaced; /* active coroutines whose frames are copied out */
    /* The thread's record, or a stand-in: an empty one in a C program, and a full one before the
     * first switch, under a sanitizer and with a shadow stack. One test so finds every reason to
     * take care. */
    const struct swco_exceptions *exceptions;
/* The rest is set by the first switch. */
#if defined(__x86_64__)
    /* On Intel's CPUs, loading an MXCSR whose status flags differ takes as long as ten switches, so
     * it is loaded only if a control bit differs. On AMD's, it is comparing that costs. */
    bool always_loads_mxcsr;
#elif defined(__aarch64__)
    bool has_sme;
    bool signs_returns; /* whether the library was built with return-address signing */
#endif
};

/* The general model would put a call to __tls_get_addr in every switch of a shared library. */
extern __thread struct swco_thread_record swco_thread __attribute__((tls_model("initial-exec")));

SWCO_INLINE bool swco_plain_jump_will_do(const struct swco_thread_record *thread) {
    const struct swco_exceptions *record = thread->exceptions;
    uintptr_t in_hand = (uintptr_t)record->caught | record->uncaught;
#ifdef SWCO_ARM_EHABI
    in_hand |= (uintptr_t)record->propagating;
#endif
    return SWCO_LIKELY(in_hand == 0);
}

SWCO_INLINE bool swco_is_ready(const struct swco_thread_record *thread, const swco *co) {
    return SWCO_LIKELY(co) && SWCO_LIKELY(co->link.mark == thread->id);
}

/* With nobody displaced, the resumer's frames are in place and no buffer has to be reserved. */
SWCO_INLINE bool swco_can_simply_suspend(const struct swco_thread_record *thread) {
    return SWCO_LIKELY(thread->displaced == 0) && swco_plain_jump_will_do(thread);
}

SWCO_INLINE void swco_note_resume(struct swco_thread_record *thread, swco *self, swco *co) {
    co->link.resumer = self;
    thread->current = co;
}

SWCO_INLINE void swco_note_yield(struct swco_thread_record *thread, swco *self, swco *resumer) {
    self->link.mark = thread->id;
    thread->current = resumer;
}

#ifdef __cplusplus
}
#endif

#endif
