/* The records of a coroutine and of a thread. */
#ifndef SWCO_COROUTINE_H
#define SWCO_COROUTINE_H

#include "stack.h"

/* An active coroutine's resumer (NULL for the root), or else an odd mark. A suspended coroutine
 * whose frames are in place is marked with its thread's id, so that one comparison clears it to
 * run. */
typedef union swco_link {
    swco *resumer;
    uintptr_t mark;
} swco_link;

enum { SWCO_MARK_NEW = 1, SWCO_MARK_FINISHED = 3, SWCO_MARK_EVICTED = 5, SWCO_FIRST_THREAD_ID = 7 };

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

struct swco_thread {
    swco *current;
    uintptr_t id;     /* odd and never reused; 0 until the thread maps a stack */
    size_t displaced; /* active coroutines whose frames are copied out */
    swco root;        /* the code outside any coroutine */
    struct swco_stack root_stack;
};

extern SWCO_INTERNAL SWCO_PER_THREAD struct swco_thread swco_thread;

/* Sets up this thread's record if need be, and returns its id. */
SWCO_INTERNAL uintptr_t swco_thread_start(void);

SWCO_INLINE bool swco_is_active(swco_link link) {
    return link.mark % 2 == 0;
}

#endif
