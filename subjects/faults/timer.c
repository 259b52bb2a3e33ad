/* A pair with a thread of its own, which keeps running code that the switch also runs.
 * -DTHREAD_IS_MASKED=1 makes it block all signals. -DALARMS=1 has an interval timer instead. */
#include "context.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef THREAD_IS_MASKED
#define THREAD_IS_MASKED 0
#endif
#ifndef ALARMS
#define ALARMS 0
#endif

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void) {
    pthread_mutex_lock(&mutex);
}

static void unlock(void) {
    pthread_mutex_unlock(&mutex);
}

static void tick(void) {
    lock();
    void *volatile block = malloc(1);
    unlock();
    free(block);
}

static void *keep_ticking(void *unused) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(THREAD_IS_MASKED ? SIG_BLOCK : SIG_UNBLOCK, &all, NULL);
    while (usleep(50) == 0 || errno == EINTR) {
        tick();
    }
    return unused;
}

static void ignore(int number) {
    (void)number;
}

static void start_timer(void) {
    if (ALARMS) {
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
        ualarm(1000, 1000);
        return;
    }
    pthread_t thread;
    if (pthread_atfork(lock, unlock, unlock) != 0 ||
        pthread_create(&thread, NULL, keep_ticking, NULL) != 0) {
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
