/* Signals that end the worker, and faults that a probe provokes on purpose. */
#include "arch.h"
#include "supervisor.h"

#include <errno.h>
#include <setjmp.h>
#include <unwind.h>

static sigjmp_buf *volatile recovery; /* GdbScript.java names this variable and this file. */
static volatile uintptr_t recovered_address;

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

/* In probe.S, where the unwinder cannot leave a signal handler. Calls `function` from a frame whose
 * caller seems to be the code that was interrupted with these registers. */
__attribute__((weak)) void sca_arch_call_from_signal(void *argument, void (*function)(void *),
                                                     const uintptr_t *registers);

void sca_call_to_unwind(void (*function)(void *), void *argument, const void *context) {
    if (sca_arch_call_from_signal != NULL) {
        sca_arch_call_from_signal(argument, function, sca_arch_registers(context));
    } else {
        function(argument);
    }
}

static void note_frames(void *count) {
    _Unwind_Backtrace(note_frame, count);
}

SCA_SIGNAL_HANDLER void sca_on_crash(int signal, siginfo_t *info, void *context) {
    sca_arch_enter_handler();
    if (recovery != NULL && signal != SCA_LOCATE_SIGNAL) {
        recovered_address = (uintptr_t)info->si_addr;
        siglongjmp(*recovery, 1);
    }
    volatile struct sca_summary *summary = &sca_mailbox->summary;
    if (summary->ending == SCA_RUNNING) {
        summary->ending = SCA_SIGNALLED;
        summary->code = (word)signal;
        bool bad_access = (signal == SIGSEGV || signal == SIGBUS) && info->si_code > 0;
        summary->fault_address = bad_access ? (uintptr_t)info->si_addr : 0;
        summary->frames[0] = sca_arch_pc(context) != 0 ? sca_arch_pc(context) : SCA_NULL_PC;
        if (sca_explain_fault != NULL) {
            sca_explain_fault(summary->fault_address);
        }
        size_t count = 0;
        /* The int3 of x86 reports the address after it, which may be another function's. */
        if (signal == SIGTRAP && info->si_code == SI_KERNEL) {
            summary->frames[0]--;
        }
        sca_call_to_unwind(note_frames, &count, context);
    }
    sca_end(SCA_SIGNALLED);
}

static struct sigaction action_of(void (*handler)(int, siginfo_t *, void *)) {
    return (struct sigaction){.sa_sigaction = handler,
                              .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
}

void sca_handle(int signal, void (*handler)(int, siginfo_t *, void *)) {
    struct sigaction action = action_of(handler);
    sigaction(signal, &action, NULL);
}

/* QEMU, unlike Linux, counts an sp at the lowest address of a signal stack as on that stack.
 * Without the gap, that address can also be the top of a coroutine's stack. */
void sca_use_signal_stack(void *stack) {
    const size_t gap = 64;
    stack_t area = {.ss_sp = (char *)stack + gap, .ss_size = SCA_SIGNAL_STACK_BYTES - gap};
    if (sigaltstack(&area, NULL) != 0) {
        sca_fail("set a signal stack", errno);
    }
}

void sca_catch_crashes(void) {
    const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SCA_LOCATE_SIGNAL};
    for (size_t i = 0; i < SCA_COUNT(fatal); i++) {
        sca_handle(fatal[i], sca_on_crash);
    }
}

/* In a program whose shadow stack libc's longjmp may know nothing of. */
__attribute__((weak)) uintptr_t sca_shadow_stack_top(void);
__attribute__((weak)) void sca_pop_shadow_stack_to(uintptr_t top);

static bool completes(void (*action)(void *), void *argument, uintptr_t *fault) {
    sigjmp_buf here;
    const volatile uintptr_t top = sca_shadow_stack_top != NULL ? sca_shadow_stack_top() : 0;
    if (sigsetjmp(here, 0) != 0) {
        if (top != 0) {
            sca_pop_shadow_stack_to(top);
        }
        recovery = NULL;
        *fault = recovered_address;
        return false;
    }
    recovery = &here;
    action(argument);
    recovery = NULL;
    return true;
}

/* These faults must not reach a handler that the subject has for overflows. */
bool sca_runs_without_fault(void (*action)(void *), void *argument, uintptr_t *fault) {
    struct sigaction ours = action_of(sca_on_crash), for_segv, for_bus;
    sigaction(SIGSEGV, &ours, &for_segv);
    sigaction(SIGBUS, &ours, &for_bus);
    bool completed = completes(action, argument, fault);
    sigaction(SIGSEGV, &for_segv, NULL);
    sigaction(SIGBUS, &for_bus, NULL);
    return completed;
}
