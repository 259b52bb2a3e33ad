/* Signals that end the worker, and faults that a probe provokes on purpose. */
#include "arch.h"
#include "supervisor.h"

#include <setjmp.h>
#include <unwind.h>

static sigjmp_buf *volatile recovery;
static volatile word recovered_address;

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *frame, void *data) {
    size_t *count = data;
    word pc = _Unwind_GetIP(frame);
    if (*count > 0) {
        sca_mailbox->summary.frames[(*count)++] = pc - 1; /* inside the call, not after it */
    } else if (pc == sca_mailbox->summary.frames[0]) {
        *count = 1; /* The frames so far were this handler's. */
    }
    return *count < SCA_CRASH_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

SCA_SIGNAL_HANDLER static void on_crash(int signal, siginfo_t *info, void *context) {
    sca_arch_enter_handler();
    if (recovery != NULL && signal != SCA_LOCATE_SIGNAL) {
        recovered_address = (word)info->si_addr;
        siglongjmp(*recovery, 1);
    }
    volatile struct sca_summary *summary = &sca_mailbox->summary;
    if (summary->ending == SCA_RUNNING) {
        summary->ending = SCA_SIGNALLED;
        summary->code = (word)signal;
        summary->fault_address = info->si_code > 0 ? (word)info->si_addr : 0;
        summary->frames[0] = sca_arch_pc(context);
        if (sca_explain_fault != NULL) {
            sca_explain_fault(summary->fault_address);
        }
        size_t count = 0;
        _Unwind_Backtrace(note_frame, &count);
    }
    sca_end(SCA_SIGNALLED);
}

void sca_handle(int signal, void (*handler)(int, siginfo_t *, void *)) {
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaction(signal, &action, NULL);
}

/* QEMU, unlike Linux, takes an sp at the very bottom of a signal stack to be on it. Without the
 * gap, that is also the top of whatever stack was mapped just below. */
void sca_use_signal_stack(void *stack) {
    const size_t gap = 64;
    sigaltstack(&(stack_t){.ss_sp = (char *)stack + gap, .ss_size = SCA_SIGNAL_STACK_BYTES - gap},
                NULL);
}

void sca_catch_crashes(void) {
    const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SCA_LOCATE_SIGNAL};
    for (size_t i = 0; i < SCA_COUNT(fatal); i++) {
        sca_handle(fatal[i], on_crash);
    }
}

bool sca_survives(void (*action)(void *), void *argument, word *fault) {
    sigjmp_buf here;
    if (sigsetjmp(here, 0) != 0) {
        recovery = NULL;
        *fault = recovered_address;
        return false;
    }
    recovery = &here;
    action(argument);
    recovery = NULL;
    return true;
}
