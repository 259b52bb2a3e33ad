/* The process that runs the subject. It holds no descriptor that the subject could close. */
#include "supervisor.h"

#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { MOST_FORKS = 64 };

static pid_t supervisor_pid; /* 0 under a debugger */
static bool forks_on_purpose;

static void count_fork(void) {
    static unsigned forks;
    if (++forks > MOST_FORKS) {
        sca_end(SCA_FORKED);
    }
}

/* A copy of the worker would write to the same mailbox, and might outlive the run. */
static void end_forked_copy(void) {
    if (!forks_on_purpose) {
        _exit(0);
    }
}

pid_t sca_fork_worker(void) {
    struct sca_mailbox *unread = sca_reserve(sizeof *unread, MAP_PRIVATE);
    forks_on_purpose = true;
    pid_t copy = fork();
    forks_on_purpose = false;
    if (copy < 0) {
        sca_fail("start a process", errno);
    }
    if (copy == 0) {
        sca_mailbox = unread;
    }
    return copy;
}

void sca_worker_begin(pid_t supervisor) {
    supervisor_pid = supervisor;
    if (supervisor != 0) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sca_use_signal_stack(sca_reserve(SCA_SIGNAL_STACK_BYTES, MAP_PRIVATE));
        sca_catch_crashes();
    }
    int error = pthread_atfork(count_fork, NULL, end_forked_copy);
    if (error != 0) {
        sca_fail("register a fork handler", error);
    }
    sca_mailbox->summary.step = SCA_AT_START_UP;
    sca_prepare(sca_mailbox->request);
}

static void serve_requests(void) {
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

int main(void) {
    sca_mailbox->summary.step = 0;
    if (sca_serve_protected != NULL) {
        sca_serve_protected(serve_requests);
    }
    serve_requests();
}
