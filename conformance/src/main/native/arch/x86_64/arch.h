/* What the agent knows of x86-64. agent/probe.h explains the names. */
#ifndef SCA_ARCH_H
#define SCA_ARCH_H

#define SCA_THREAD_SEGMENT "fs"

#include "../x86.h"

enum { SCA_SECOND_ARGUMENT = REG_RSI, SCA_RETURN_POPS = 8, SCA_FLAGS = REG_EFL };

enum { SCA_FRAME_COLUMN = 6, SCA_CFA_ABOVE_SP = 0 };

static inline void sca_arch_enter_handler(void) {
    __asm__ volatile("cld" ::: "memory");
}

static inline uintptr_t sca_arch_pc(const ucontext_t *context) {
    return sca_arch_registers(context)[REG_RIP];
}

static inline uintptr_t sca_arch_sp(const ucontext_t *context) {
    return sca_arch_registers(context)[REG_RSP];
}

static inline uintptr_t sca_arch_return_address(const ucontext_t *context) {
    return *(const uintptr_t *)sca_arch_sp(context);
}

static inline bool sca_arch_calls_kernel(const ucontext_t *context, uintptr_t number) {
    const unsigned char *code = (const unsigned char *)sca_arch_pc(context);
    return sca_arch_registers(context)[REG_RAX] == number && code[0] == 0x0f && code[1] == 0x05;
}

#endif
