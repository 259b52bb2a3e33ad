/* The library of the walk-through: a bare context switch, with a fault for switchcheck to find. */
#ifndef TINYCO_H
#define TINYCO_H

#include <stddef.h>

typedef struct {
    void *sp;
} tinyco_context;

void tinyco_make(tinyco_context *context, void *stack, size_t size, void (*entry)(void *),
                 void *arg);
void tinyco_switch(tinyco_context *from, tinyco_context *to);

#endif
