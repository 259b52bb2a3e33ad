/* Private stacks, and each thread's bounded pool of spare ones. */
#ifndef SWCO_PRIVATE_H
#define SWCO_PRIVATE_H

#include "coroutine.h"

/* Returns a record with only its `stack` set, or NULL. */
SWCO_INTERNAL swco *swco_private_take(size_t stack_size);
SWCO_INTERNAL void swco_private_give_back(swco *co);

#endif
