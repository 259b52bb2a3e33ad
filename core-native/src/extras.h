/* What a context has only under a sanitizer, or in a process with shadow stacks. */
#ifndef SWCO_EXTRAS_H
#define SWCO_EXTRAS_H

#include "backend.h"

/* For a context that will run on `stack`. False if memory is short, and then nothing is held. */
SWCO_INTERNAL bool swco_extras_create(struct swco_extras *extras, struct swco_span stack);
SWCO_INTERNAL void swco_extras_destroy(struct swco_extras *extras, struct swco_span stack);

#endif
