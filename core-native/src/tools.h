/* What the sanitizers and Valgrind need to know about stacks. All are found at run time, so an
 * ordinary build of the library serves a checked program. */
#ifndef SWCO_TOOLS_H
#define SWCO_TOOLS_H

#include "jump.h"

SWCO_INTERNAL bool swco_sanitizer_present(void);
SWCO_INTERNAL bool swco_tools_present(void);

/* Returns the id that swco_tools_remove_stack takes. */
SWCO_INTERNAL size_t swco_tools_add_stack(struct swco_span span);
SWCO_INTERNAL void swco_tools_remove_stack(size_t id, struct swco_span span);
/* Lets frames be copied out: their red zones become readable. */
SWCO_INTERNAL void swco_tools_expose(void *low, size_t size);
/* Makes a stack writable throughout, whatever frames it had. */
SWCO_INTERNAL void swco_tools_wipe(struct swco_span span);

/* Bracket a switch. `token` is NULL for a side that never continues, and at a first arrival.
 * The first gives the fiber of ThreadSanitizer's to switch to, or NULL. */
SWCO_INTERNAL void *swco_tools_depart(void **token, const struct swco_side *from,
                                      const struct swco_side *to);
SWCO_INTERNAL void swco_tools_arrive(void *token);
/* Frees what those made for a context. */
SWCO_INTERNAL void swco_tools_forget(const struct swco_extras *extras, struct swco_span stack);

#endif
