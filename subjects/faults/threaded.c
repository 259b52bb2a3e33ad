/* A correct pair, with state that all threads share. -DGUARD says what protects that state. */
#define _GNU_SOURCE
#include "context.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum guard { nothing, mutex, spin_lock };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_flag spinning = ATOMIC_FLAG_INIT;
static void *volatile destination;

/* Once in each process, keeps a second thread off the CPU for a long time without putting it to
 * sleep. The parent of a vfork waits in state D, like a thread whose page is on the disk. */
static void stall_once(void) {
    static _Thread_local int is_main = -1;
    static atomic_flag stalled = ATOMIC_FLAG_INIT;
    is_main = is_main < 0 ? gettid() == getpid() : is_main;
    if (!is_main && !atomic_flag_test_and_set(&stalled)) {
        if (syscall(SYS_clone, CLONE_VFORK | SIGCHLD, 0, 0, 0, 0) == 0) {
            usleep(600 * 1000);
            _exit(0);
        }
        wait(NULL);
    }
}

void sc_context_make(void *context, void *stack, size_t size, sc_entry entry, void *arg) {
    context_make(context, stack, size, entry, arg);
}

void sc_context_switch(void *from, void *to) {
    if (STALLS) {
        stall_once();
    }
    if (GUARD == mutex) {
        pthread_mutex_lock(&lock);
    }
    while (GUARD == spin_lock && atomic_flag_test_and_set(&spinning)) {
    }
    destination = to;
    to = destination;
    atomic_flag_clear(&spinning);
    if (GUARD == mutex) {
        pthread_mutex_unlock(&lock);
    }
    context_switch(from, to);
}
