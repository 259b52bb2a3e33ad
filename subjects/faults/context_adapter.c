/* The context adapter. */
#include "context.h"

#include <signal.h>

void sc_context_make(void *context, void *stack, size_t size, sc_entry entry, void *arg) {
    context_make(context, stack, size, entry, arg);
}

void sc_context_switch(void *from, void *to) {
    if (ODD) {
        puts("switching");
    }
    if (BLOCKS_SIGNALS) {
        sigset_t all, before;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &before);
        context_switch(from, to);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    } else {
        context_switch(from, to);
    }
}
