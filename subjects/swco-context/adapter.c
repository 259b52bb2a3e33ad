/* A context adapter: a bare make/switch pair on the harness's stacks. */
#include <swco.h>
#include <switchcheck.h>

void sc_context_make(void *context, void *stack, size_t size, sc_entry entry, void *arg) {
    swco_context_make(context, stack, size, entry, arg);
}

void sc_context_switch(void *from, void *to) {
    swco_context_switch(from, to);
}
