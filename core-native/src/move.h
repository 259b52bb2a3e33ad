/* A change of control in full generality: it may start a coroutine, copy frames, or fail. */
#ifndef SWCO_MOVE_H
#define SWCO_MOVE_H

#include "coroutine.h"

/* Switches from the running coroutine to `target`. The links are what each has afterwards. */
SWCO_INTERNAL swco_result swco_move(swco *target, void *value, swco_link target_link,
                                    swco_link self_link);

/* Out of line, because GCC makes no tail call where another branch builds the result in place. */
SWCO_INTERNAL swco_result swco_refuse(swco_error error);

#endif
