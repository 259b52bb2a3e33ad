/* A library may block signals around its switch. The stepper's own must still get through. */
#include "session.h"

#include <sys/syscall.h>
#include <unistd.h>

#define BIT(signal) (UINT64_C(1) << ((signal) - 1))

static const word own_signals = BIT(SIGTRAP) | BIT(SIGSEGV) | BIT(SIGBUS);

void sca_unblock_traps(void) {
    syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &own_signals, NULL, sizeof own_signals);
}

/* For the length of one system call, its argument points to a milder copy of the mask. */
void sca_keep_traps_unblocked(ucontext_t *context) {
    static word milder, original;
    word *mask = sca_arch_second_argument(context);
    if (*mask == (word)&milder) {
        *mask = original;
    }
    if (*mask != 0 && sca_arch_calls_kernel(context, SYS_rt_sigprocmask)) {
        original = *mask;
        milder = *(const word *)original & ~own_signals;
        *mask = (word)&milder;
    }
}

bool sca_blocks_signals(const ucontext_t *context) {
    const word usual = BIT(SIGINT) | BIT(SIGUSR1) | BIT(SIGALRM) | BIT(SIGCHLD) | BIT(SIGPROF);
    return (*(const word *)&context->uc_sigmask & usual) == usual;
}
