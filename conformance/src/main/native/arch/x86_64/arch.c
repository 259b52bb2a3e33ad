/* Single-stepping on x86-64, by the trap flag. */
#include "probe.h"

enum { TRAP_FLAG = 0x100 };

void sca_arch_arm_step(ucontext_t *context) {
    context->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
}

void sca_arch_disarm_step(ucontext_t *context) {
    context->uc_mcontext.gregs[REG_EFL] &= ~(greg_t)TRAP_FLAG;
}

/* The ABI constrains rsp only at calls. */
bool sca_arch_sp_is_legal(const ucontext_t *context) {
    (void)context;
    return true;
}
