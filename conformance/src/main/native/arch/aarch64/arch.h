/* What the agent knows of AArch64. agent/probe.h explains the names. */
#ifndef SCA_ARCH_H
#define SCA_ARCH_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

enum { SCA_SECOND_ARGUMENT = 1, SCA_RETURN_POPS = 0 };

enum { SCA_FRAME_COLUMN = 29, SCA_CFA_ABOVE_SP = 0 };

#define SCA_SIGNAL_HANDLER

static inline void sca_arch_enter_handler(void) {}

static inline uintptr_t *sca_arch_registers(const ucontext_t *context) {
    return (uintptr_t *)context->uc_mcontext.regs;
}

static inline uintptr_t sca_arch_pc(const ucontext_t *context) {
    return context->uc_mcontext.pc;
}

static inline uintptr_t sca_arch_sp(const ucontext_t *context) {
    return context->uc_mcontext.sp;
}

static inline uintptr_t sca_arch_return_address(const ucontext_t *context) {
    return context->uc_mcontext.regs[30];
}

static inline uintptr_t sca_arch_code_address(uintptr_t saved) {
    __asm__("mov x30, %0; hint #7 /* xpaclri */; mov %0, x30" : "+r"(saved) : : "x30");
    return saved;
}

static inline bool sca_arch_calls_kernel(const ucontext_t *context, uintptr_t number) {
    return context->uc_mcontext.regs[8] == number &&
           *(const uint32_t *)sca_arch_pc(context) == 0xd4000001; /* svc */
}

static inline void sca_arch_read_frame(uintptr_t link, uintptr_t record[2]) {
    record[0] = ((const uintptr_t *)link)[0];
    record[1] = sca_arch_code_address(((const uintptr_t *)link)[1]);
}

static inline uint64_t sca_arch_control(void) {
    uint64_t fpcr = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(fpcr));
    return fpcr;
}

static inline void sca_arch_set_control(uint64_t control) {
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
}

static inline void sca_arch_take_fixed(uint64_t fixed[3]) {
    __asm__ volatile("mrs %0, tpidr_el0" : "=r"(fixed[0]));
}

#endif
