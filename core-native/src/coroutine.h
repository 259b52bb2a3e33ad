/* What the library adds to the records of a coroutine and of a thread. */
#ifndef SWCO_COROUTINE_H
#define SWCO_COROUTINE_H

#include "stack.h"

enum { SWCO_MARK_NEW = 1, SWCO_MARK_FINISHED = 3, SWCO_MARK_EVICTED = 5, SWCO_FIRST_THREAD_ID = 7 };

/* A coroutine on a watched stack is one of these, and so are the root and the relay. */
struct swco_with_extras {
    swco co;
    struct swco_extras extras;
};

SWCO_INLINE struct swco_extras *swco_extras_of(swco *co) {
    return &((struct swco_with_extras *)co)->extras;
}

/* Sets up this thread's record if need be, and returns its id. */
SWCO_INTERNAL uintptr_t swco_thread_start(void);

SWCO_INLINE bool swco_is_active(swco_link link) {
    return link.mark % 2 == 0;
}

#endif
