/* A pair with a thread of its own, which keeps running code that the switch also runs.
 * -DBLOCKS_SIGNALS says whether that thread blocks all signals. */
#include "context.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void tick(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    void *volatile block = malloc(1);
    pthread_mutex_unlock(&lock);
    free(block);
}

static void *keep_ticking(void *unused) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(BLOCKS_SIGNALS ? SIG_BLOCK : SIG_UNBLOCK, &all, NULL);
    while (usleep(50) == 0) {
        tick();
    }
    return unused;
}

static void start_timer(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, keep_ticking, NULL) != 0) {
        abort();
    }
}

void sc_context_make(void *context, void *stack, size_t size, sc_entry entry, void *arg) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_timer);
    context_make(context, stack, size, entry, arg);
}

void sc_context_switch(void *from, void *to) {
    tick();
    context_switch(from, to);
}
