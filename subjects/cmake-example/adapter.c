#include <pair.h>
#include <switchcheck.h>

void sc_context_make(void *context, void *stack, size_t size, sc_entry entry, void *arg) {
    pair_make(context, stack, size, entry, arg);
}

void sc_context_switch(void *from, void *to) {
    pair_switch(from, to);
}
