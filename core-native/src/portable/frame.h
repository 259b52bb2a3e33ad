/* What the two back ends that are written in C have in common. */
#ifndef SWCO_PORTABLE_FRAME_H
#define SWCO_PORTABLE_FRAME_H

#ifndef SWCO_PORTABLE_BACKEND
#error "compile all of swco with -DSWCO_PORTABLE_BACKEND to use this back end"
#endif

#include "../backend.h"

/* What `sp` points at. */
struct swco_frame {
    void *registers; /* the back end's own record; NULL in a context that has not run */
    char *lowest_live;
    swco_result result; /* filled in by whoever continues it */
};

/* Returns an address below all of the caller's frame. */
SWCO_INTERNAL char *swco_below_caller(void);
/* Enters a frame that has not run, and does not return. */
SWCO_INTERNAL void swco_enter_first(struct swco_frame *frame);

#endif
