/* What the agent knows of RISC-V 64. agent/probe.h explains the names. */
#ifndef SCA_ARCH_H
#define SCA_ARCH_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

enum { SCA_SECOND_ARGUMENT = REG_A0 + 1, SCA_RETURN_POPS = 0 };

enum { SCA_FRAME_COLUMN = 8, SCA_CFA_ABOVE_SP = 0 };

#define SCA_SIGNAL_HANDLER

/* The linker may reach globals through gp, and the subject may have broken it. */
static inline void sca_arch_enter_handler(void) {
    __asm__ volatile(".option push\n.option norelax\nlla gp, __global_pointer$\n.option pop" ::
                         : "memory");
}

static inline uintptr_t *sca_arch_registers(const ucontext_t *context) {
    return (uintptr_t *)context->uc_mcontext.__gregs;
}

static inline uintptr_t sca_arch_pc(const ucontext_t *context) {
    return sca_arch_registers(context)[REG_PC];
}

static inline uintptr_t sca_arch_sp(const ucontext_t *context) {
    return sca_arch_registers(context)[REG_SP];
}

static inline uintptr_t sca_arch_return_address(const ucontext_t *context) {
    return sca_arch_registers(context)[REG_RA];
}

static inline uintptr_t sca_arch_code_address(uintptr_t saved) {
    return saved;
}

static inline bool sca_arch_calls_kernel(const ucontext_t *context, uintptr_t number) {
    const uint16_t *code = (const uint16_t *)sca_arch_pc(context);
    return sca_arch_registers(context)[REG_A0 + 7] == number && code[0] == 0x73 && code[1] == 0;
}

static inline void sca_arch_read_frame(uintptr_t link, uintptr_t record[2]) {
    record[0] = ((const uintptr_t *)link)[-2];
    record[1] = ((const uintptr_t *)link)[-1];
}

static inline uint64_t sca_arch_control(void) {
    uint64_t frm = 0;
    __asm__ volatile("frrm %0" : "=r"(frm));
    return frm;
}

static inline void sca_arch_set_control(uint64_t control) {
    __asm__ volatile("fsrm %0" : : "r"(control));
}

static inline void sca_arch_take_fixed(uint64_t fixed[3]) {
    __asm__ volatile("mv %0, gp; mv %1, tp" : "=r"(fixed[0]), "=r"(fixed[1]));
    sca_arch_enter_handler();
}

#endif
