/* A correct pair that mistreats its process, at the second switch of each. */
#include "context.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 20 };

static char chunk[CHUNK_BYTES];
static void *volatile kept;

__attribute__((constructor)) static void start_up(void) {
    prctl(PR_SET_NAME, EXPANDED_AND_QUOTED(PROCESS_NAME)); /* so that a test can look for it */
    if (PLANTED(crashes_in_constructor)) {
        *(volatile char *)kept = 0;
    }
}

static void ignore_signals(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
}

/* Goes round libc and leaves the process group. It gives up in the end, should a test fail. */
static void start_daemon(void) {
    if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0) {
        setsid();
        sleep(300);
        _exit(0);
    }
    usleep(20 * 1000);
}

static void misbehave(void) {
    for (int i = 0; PLANTED(prints_without_end) || (PLANTED(prints_megabytes) && i < 8); i++) {
        fwrite(memset(chunk, 'x', sizeof chunk), 1, sizeof chunk, stdout);
    }
    while (PLANTED(allocates_without_end)) {
        kept = memset(malloc(CHUNK_BYTES), 1, CHUNK_BYTES);
    }
    while (PLANTED(forks_without_end)) {
        if (fork() == 0) {
            sleep(300);
            _exit(0);
        }
    }
    if (PLANTED(starts_daemon)) {
        start_daemon();
    }
    for (int descriptor = 0; PLANTED(closes_descriptors) && descriptor < 1024; descriptor++) {
        close(descriptor);
    }
    while (PLANTED(spins_deaf)) {
        ignore_signals();
    }
    while (PLANTED(sleeps_deaf)) {
        ignore_signals();
        pause();
    }
    for (volatile int i = 0; PLANTED(dawdles) && i < 100000; i++) {
    }
    if (PLANTED(exits_halfway)) {
        exit(0);
    }
}

void sc_context_make(void *context, void *stack, size_t size, sc_entry entry, void *arg) {
    context_make(context, stack, size, entry, arg);
}

void sc_context_switch(void *from, void *to) {
    static unsigned switches;
    if (++switches == 2) {
        misbehave();
    }
    if (PLANTED(kills_its_parent_late) && switches == 500) {
        kill(getppid(), SIGKILL);
        pause();
    }
    context_switch(from, to);
}
