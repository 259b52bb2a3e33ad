/* The records behind the coroutine adapter. */
#ifndef COROUTINE_H
#define COROUTINE_H

#include "context.h"
#include "stack.h"

struct shared_stack {
    struct stack stack;
    struct coroutine *occupant;
    bool occupant_was_destroyed;
};

struct coroutine {
    struct context context; /* sp is null until its first frame is made */
    struct coroutine *resumer;
    sc_entry entry;
    void *arg;
    bool started, finished;
    struct stack stack;
    struct shared_stack *shared;
    char *saved; /* the bytes from saved_from to the top of the shared stack */
    char *saved_from;
    size_t saved_bytes;
    char *a_local; /* in the frame that switched away */
};

/* coroutine_adapter.c */
void coroutine_main(void *coroutine);

/* shared.c */
bool shared_needs_move(const struct coroutine *from, const struct coroutine *to);
/* Switches by way of a helper stack, on which the bytes are moved. */
void shared_switch(struct coroutine *from, struct coroutine *to);
void shared_forget(struct coroutine *coroutine);

#endif
