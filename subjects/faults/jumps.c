/* A context adapter on _setjmp and _longjmp. _FORTIFY_SOURCE makes _longjmp refuse a jump to a
 * lower address, so a correct one turns that off. */
#ifndef STAYS_FORTIFIED
#undef _FORTIFY_SOURCE
#endif
#include "context.h"

#include <setjmp.h>

struct jumper {
    struct context first;
    jmp_buf place;
    bool has_left;
};

void sc_context_make(void *context, void *stack, size_t size, sc_entry entry, void *arg) {
    struct jumper *made = context;
    made->has_left = false;
    context_make(&made->first, stack, size, entry, arg);
}

void sc_context_switch(void *from, void *to) {
    struct jumper *self = from, *next = to;
    self->has_left = true;
    if (_setjmp(self->place) != 0) {
        return;
    }
    if (next->has_left) {
        _longjmp(next->place, 1);
    }
    context_switch(&self->first, &next->first);
}
