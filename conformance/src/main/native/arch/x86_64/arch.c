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

word *sca_arch_second_argument(ucontext_t *context) {
    return (word *)&context->uc_mcontext.gregs[REG_RSI];
}

bool sca_arch_calls_kernel(const ucontext_t *context, word number) {
    const unsigned char *code = (const unsigned char *)sca_arch_pc(context);
    return (word)context->uc_mcontext.gregs[REG_RAX] == number && code[0] == 0x0f &&
           code[1] == 0x05;
}

struct sca_promise sca_arch_promise(const ucontext_t *context) {
    static const int saved[SCA_INTEGERS] = {REG_RBX, REG_RBP, REG_R12, REG_R13, REG_R14, REG_R15};
    word sp = sca_arch_sp(context);
    struct sca_promise promise = {.pc = *(const word *)sp, .sp = sp + sizeof(word)};
    for (size_t i = 0; i < SCA_INTEGERS; i++) {
        promise.integers[i] = (word)context->uc_mcontext.gregs[saved[i]];
    }
    return promise;
}
