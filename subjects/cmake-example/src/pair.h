#ifndef PAIR_H
#define PAIR_H

#include <pair_config.h>
#include <stddef.h>
#include <stdint.h>

/* What a switch leaves on the stack: the callee-saved registers, then the return address. */
struct pair_frame {
    uintptr_t words[PAIR_SAVED_WORDS];
};

void pair_make(struct pair_frame **context, void *stack, size_t size, void (*entry)(void *),
               void *arg);
void pair_switch(struct pair_frame **from, struct pair_frame **to);

#endif
