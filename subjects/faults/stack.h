/* Guarded stacks, reused through a small pool. */
#ifndef STACK_H
#define STACK_H

#include <stdbool.h>
#include <stddef.h>

struct stack {
    char *mapping;
    size_t mapped;
    char *low;
    size_t size;
};

bool stack_acquire(struct stack *stack, size_t size, bool shared);
void stack_release(const struct stack *stack);

#endif
