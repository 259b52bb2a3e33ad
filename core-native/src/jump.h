/* A switch that also keeps C++ exception state, the sanitizers and shadow stacks right.
 *
 * The thread's exception record is empty at every switch: a side that has exceptions in hand parks
 * them in a frame of its own. The usual switch therefore has nothing to do on arrival, and can be
 * a tail call. */
#ifndef SWCO_JUMP_H
#define SWCO_JUMP_H

#include "backend.h"

/* One end of a switch. */
struct swco_side {
    void **sp;
    struct swco_span *span;     /* empty for a thread's own stack, until a sanitizer tells */
    struct swco_extras *extras; /* used only under a sanitizer or with a shadow stack */
};

extern SWCO_INTERNAL const struct swco_exceptions swco_never_empty;

/* `is_last` says that `from` will never continue. */
SWCO_INTERNAL swco_result swco_careful_jump(struct swco_side to, struct swco_side from,
                                            swco_result passed, bool is_last);

#endif
