/* The records of a coroutine and of a thread. */
#ifndef SWCO_COROUTINE_H
#define SWCO_COROUTINE_H

#include "stack.h"

/* An active coroutine's resumer, or else one of the three marks. */
typedef union swco_link {
    swco *resumer;
    uintptr_t mark;
} swco_link;

enum { SWCO_MARK_SUSPENDED, SWCO_MARK_NEW, SWCO_MARK_FINISHED };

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
    swco *current; /* NULL until the thread maps a stack */
    uint64_t id;   /* likewise 0; never reused */
    swco root;     /* the code outside any coroutine: its own resumer, as it is always active */
    struct swco_stack root_stack;
};

extern SWCO_INTERNAL SWCO_PER_THREAD struct swco_thread swco_thread;

/* Sets up this thread's record if need be, and returns its id. */
SWCO_INTERNAL uint64_t swco_thread_start(void);

SWCO_INLINE bool swco_is_active(swco_link link) {
    return link.mark > SWCO_MARK_FINISHED;
}

#endif
