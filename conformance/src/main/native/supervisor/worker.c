/* The process that runs the subject. It holds no descriptor that the subject could close. */
#include "supervisor.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_FORKS = 64 };

static pid_t supervisor_pid; /* 0 under a debugger */

void *sca_reserve(size_t bytes, int sharing) {
    long address = syscall(SYS_mmap, NULL, bytes, PROT_READ | PROT_WRITE,
                           sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (address == -1) {
        _exit(1);
    }
    return (void *)address;
}

void sca_end(enum sca_ending ending) {
    if (sca_mailbox->summary.ending == SCA_RUNNING) {
        sca_mailbox->summary.ending = ending;
    }
    _exit(0);
}

/* Debuggers stop here. */
SCA_NOINLINE void sca_begin_step(word step) {
    sca_mailbox->summary.step = step;
    sca_mailbox->progress++;
}

void sca_record(unsigned kind, unsigned lane, word step, const word *values, size_t count) {
    word start = atomic_fetch_add(&sca_mailbox->trace_words, count + 1);
    if (start + count + 1 > SCA_TRACE_WORDS) {
        sca_end(SCA_OUT_OF_MEMORY);
    }
    for (size_t i = 0; i < count; i++) {
        sca_mailbox->trace[start + 1 + i] = values[i];
    }
    sca_mailbox->trace[start] = kind | lane << 8 | count << 16 | step << 32;
}

static void count_fork(void) {
    static unsigned forks;
    if (++forks > MOST_FORKS) {
        sca_end(SCA_FORKED);
    }
}

/* A copy of the worker would write to the same mailbox, and might outlive the run. */
static void end_forked_copy(void) {
    _exit(0);
}

void sca_worker_begin(pid_t supervisor) {
    supervisor_pid = supervisor;
    if (supervisor != 0) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sca_use_signal_stack(sca_reserve(SCA_SIGNAL_STACK_BYTES, MAP_PRIVATE));
        sca_catch_crashes();
    }
    pthread_atfork(count_fork, NULL, end_forked_copy);
    sca_prepare(sca_mailbox->request);
}

int main(void) {
    if (sca_constructed != NULL) {
        sca_constructed();
    }
    if (supervisor_pid == 0) {
        sca_serve(sca_mailbox->request);
        _exit(0);
    }
    for (;;) {
        if (sem_wait(&sca_mailbox->request_ready) == 0) {
            sca_serve(sca_mailbox->request);
            atomic_thread_fence(memory_order_seq_cst);
            sca_mailbox->summary.ending = SCA_COMPLETED;
            kill(supervisor_pid, SIGUSR1);
        }
    }
}
