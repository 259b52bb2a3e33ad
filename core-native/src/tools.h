/* What AddressSanitizer and Valgrind need to know about stacks. Both are found at run time, so an
 * ordinary build of the library serves a checked program. */
#ifndef SWCO_TOOLS_H
#define SWCO_TOOLS_H

#include <stdbool.h>

#include "backend.h"

SWCO_INTERNAL bool swco_asan_present(void);
SWCO_INTERNAL bool swco_tools_present(void);

/* Returns the id that swco_tools_remove_stack takes. */
SWCO_INTERNAL size_t swco_tools_add_stack(struct swco_span span);
SWCO_INTERNAL void swco_tools_remove_stack(size_t id, struct swco_span span);
/* Lets frames be copied out: their red zones become readable. */
SWCO_INTERNAL void swco_tools_expose(void *low, size_t size);
/* Makes a stack writable throughout, whatever frames it had. */
SWCO_INTERNAL void swco_tools_wipe(struct swco_span span);

/* Bracket a switch. `token` is NULL for a side that never continues, and at a first arrival.
 * An empty `from`, which stands for a thread's own stack, is filled in on arrival. */
SWCO_INTERNAL void swco_tools_depart(void **token, struct swco_span *from,
                                     const struct swco_span *to);
SWCO_INTERNAL void swco_tools_arrive(void *token);

#endif
