/* A context adapter that gives each context a shadow stack, if the thread has one. A context is
 * never destroyed, so neither is its shadow stack.
 *
 *   NO_TOKEN   plants a fault: the new shadow stack lacks the token that a switch to it needs */
#include "shadow.h"

#include <stdlib.h>
#include <unistd.h>

#ifdef NO_TOKEN
enum { SHADOW_FLAGS = 0 };
#else
enum { SHADOW_FLAGS = 1 };
#endif

static void *new_token(void) {
    long low = syscall(MAP_SHADOW_STACK, 0, SHADOW_BYTES, SHADOW_FLAGS);
    if (low == -1) {
        abort();
    }
    return (void **)(low + SHADOW_BYTES) - 1;
}

void sc_context_make(void *context, void *stack, size_t size, sc_entry entry, void *arg) {
    void *token = shadow_is_on() ? new_token() : NULL;
    *(void **)context = shadow_make((char *)stack + size, entry, arg, token);
}

void sc_context_switch(void *from, void *to) {
    shadow_switch(from, *(void **)to);
}
