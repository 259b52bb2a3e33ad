#ifndef SCA_SHADOW_MEMORY_H
#define SCA_SHADOW_MEMORY_H

#include "supervisor.h"

/* Returns the low end of a new shadow stack, or 0. */
word sca_map_shadow_stack(word bytes);
/* For a call of munmap. */
void sca_forget_shadow_stacks(word start, word bytes);
/* Where to read and write the word at `address`; NULL if that is on no shadow stack. */
word *sca_shadow_slot(word address);

#endif
