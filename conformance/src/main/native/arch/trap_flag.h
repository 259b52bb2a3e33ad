/* Single-stepping on x86, where a flag makes each instruction trap. */
#ifndef SCA_TRAP_FLAG_H
#define SCA_TRAP_FLAG_H

#include <signal.h>

enum { TRAP_FLAG = 0x100 };

static inline bool sca_arch_arm_step(ucontext_t *context) {
    sca_arch_registers(context)[SCA_FLAGS] |= TRAP_FLAG;
    return true;
}

static inline bool sca_arch_disarm_step(const siginfo_t *info, ucontext_t *context) {
    sca_arch_registers(context)[SCA_FLAGS] &= ~(uintptr_t)TRAP_FLAG;
    return info->si_signo == SIGTRAP && info->si_code != SI_KERNEL;
}

/* A thread that the stepped one starts inherits the flag. */
static inline bool sca_arch_excuse_trap(const siginfo_t *info, ucontext_t *context) {
    return sca_arch_disarm_step(info, context);
}

/* The ABI constrains sp only at calls. */
static inline bool sca_arch_sp_is_legal(const ucontext_t *context) {
    (void)context;
    return true;
}

#endif
