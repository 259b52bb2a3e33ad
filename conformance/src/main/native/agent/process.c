/* The process around a schedule: what a long-lived server sets once and expects to stay. */
#include "session.h"

#include <errno.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Or a library that unblocks every signal would go unseen. */
void sca_block_a_signal(void) {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGWINCH);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
}

/* Not through libc, where AddressSanitizer would check the frames of the agent itself. */
void sca_note_signal_state(struct sca_thread *thread) {
    stack_t stack = {0};
    syscall(SYS_sigaltstack, NULL, &stack);
    thread->signal_stack = stack.ss_flags & SS_DISABLE ? 0 : (uintptr_t)stack.ss_sp;
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, NULL, &thread->signal_mask, sizeof(word));
}

static void compare_signal_state(const struct sca_session *session) {
    const struct sca_thread *start = &session->threads[session->thread];
    struct sca_thread now;
    sca_note_signal_state(&now);
    SCA_OBSERVE(session, SCA_COMPARED, SCA_STATE_SIGNAL_MASK, start->signal_mask, now.signal_mask);
    SCA_OBSERVE(session, SCA_COMPARED, SCA_STATE_SIGNAL_STACK, start->signal_stack,
                now.signal_stack);
}

/* A child takes the rest of the steps first. Its parent must then find its own stacks untouched. */
static void let_child_finish(struct sca_session *session) {
    session->has_forked = true;
    pid_t child = sca_fork_worker();
    session->is_forked_child = child == 0;
    if (child != 0) {
        int status = 0;
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
        SCA_OBSERVE(session, SCA_COMPARED, SCA_STATE_FORKED_CHILD, SCA_CHILD_FINISHED,
                    WEXITSTATUS(status));
    }
}

void sca_observe_process(struct sca_session *session, word self) {
    if (sca_watches(session, SCA_WATCH_PROCESS) && session->step != SCA_NONE) {
        compare_signal_state(session);
    }
    /* A child has only the thread that forked. */
    bool alone = session->plan->lanes == 1;
    for (size_t other = 1; other < SCA_ROOTS; other++) {
        alone &= !session->threads[other].started;
    }
    if (sca_watches(session, SCA_WATCH_FORK) && self == 0 && session->actors[0].departures > 0 &&
        !session->has_forked && alone) {
        let_child_finish(session);
    }
}

/* Out of line, because a compiler keeps the address of errno across a switch. */
SCA_NOINLINE void sca_set_errno(const struct sca_session *session, int value) {
    if (sca_watches(session, SCA_WATCH_PROCESS)) {
        errno = value;
    }
}
