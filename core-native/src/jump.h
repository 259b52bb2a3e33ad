/* A switch that also keeps C++ exception state and AddressSanitizer right.
 *
 * The thread's exception record is empty at every switch: a side that has exceptions in hand parks
 * them in a frame of its own. The usual switch therefore has nothing to do on arrival, and can be
 * a tail call. */
#ifndef SWCO_JUMP_H
#define SWCO_JUMP_H

#include <stdbool.h>
#include <stdint.h>

#include "backend.h"

/* __cxa_eh_globals of the Itanium C++ ABI. */
struct swco_exceptions {
    void *caught;
    unsigned uncaught;
};

/* The thread's record, or a stand-in: an empty one in a C program, and a full one before the first
 * switch and under AddressSanitizer. One test so finds every reason to take care. */
extern SWCO_INTERNAL SWCO_PER_THREAD const struct swco_exceptions *swco_watched_exceptions;

SWCO_INLINE bool swco_plain_jump_will_do(void) {
    const struct swco_exceptions *record = swco_watched_exceptions;
    return ((uintptr_t)record->caught | record->uncaught) == 0;
}

SWCO_INTERNAL swco_result swco_careful_jump(void *const *to, void *value, void **from,
                                            swco_error error, const struct swco_span *to_span,
                                            struct swco_span *from_span);

#endif
