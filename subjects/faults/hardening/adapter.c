/* A small context adapter. Macros plant hardening faults in the assembly files beside it. */
#include <switchcheck.h>

void *tiny_make(void *top, sc_entry entry, void *arg);
void tiny_switch(void **from, void *to);

void sc_context_make(void *context, void *stack, size_t size, sc_entry entry, void *arg) {
    *(void **)context = tiny_make((char *)stack + size, entry, arg);
}

void sc_context_switch(void *from, void *to) {
    tiny_switch(from, *(void **)to);
}
