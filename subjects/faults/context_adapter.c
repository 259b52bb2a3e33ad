/* The context adapter. */
#include "context.h"

#include <semaphore.h>
#include <signal.h>

void sc_context_make(void *context, void *stack, size_t size, sc_entry entry, void *arg) {
    context_make(context, stack, size, entry, arg);
}

void sc_context_switch(void *first, void *to) {
    void *from = first;
    if (ODD) {
        puts("switching");
        /* On i386 an argument lies in the caller's frame, and is the callee's to overwrite. */
        __asm__ volatile("" : : "r"(&first) : "memory");
        *(void *volatile *)&first = NULL;
    }
    if (USES_SEMAPHORE) {
        sem_t own;
        sem_init(&own, 0, 0);
        sem_timedwait(&own, &(struct timespec){0});
        sem_post(&own);
        sem_wait(&own);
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
