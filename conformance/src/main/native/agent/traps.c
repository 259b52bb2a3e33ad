#include "traps.h"

#include <sys/syscall.h>
#include <unistd.h>

#define BIT(signal) (UINT64_C(1) << ((signal) - 1))

static const word own_signals = BIT(SIGTRAP) | BIT(SIGILL) | BIT(SIGSEGV) | BIT(SIGBUS);

volatile enum sca_stepping sca_stepping;
volatile long sca_stepped_thread;
bool sca_all_code_is_stepped;

void sca_trap_now(void) {
    sca_stepped_thread = gettid();
    sca_stepping = SCA_STEPPING;
    if (!sca_all_code_is_stepped) {
        syscall(SYS_tgkill, getpid(), sca_stepped_thread, SIGTRAP);
    }
}

bool sca_pause_stepping(void) {
    if (sca_stepping != SCA_STEPPING || gettid() != sca_stepped_thread) {
        return false;
    }
    sca_stepping = SCA_STEPPING_PAUSED;
    return true;
}

void sca_resume_stepping(bool paused) {
    if (paused) {
        sca_trap_now();
    }
}

void sca_unblock_traps(void) {
    syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &own_signals, NULL, sizeof own_signals);
}

/* For the length of one system call, its argument points to a copy of the mask without our signals.
 */
void sca_keep_traps_unblocked(ucontext_t *context) {
    static word copy;
    static uintptr_t original;
    uintptr_t *mask = &sca_arch_registers(context)[SCA_SECOND_ARGUMENT];
    if (*mask == (uintptr_t)&copy) {
        *mask = original;
    }
    if (*mask != 0 && sca_arch_calls_kernel(context, SYS_rt_sigprocmask)) {
        original = *mask;
        copy = *(const word *)original & ~own_signals;
        *mask = (uintptr_t)&copy;
    }
}

bool sca_blocks_signals(const ucontext_t *context) {
    const word usual = BIT(SIGINT) | BIT(SIGUSR1) | BIT(SIGALRM) | BIT(SIGCHLD) | BIT(SIGPROF);
    return (*(const word *)&context->uc_sigmask & usual) == usual;
}
