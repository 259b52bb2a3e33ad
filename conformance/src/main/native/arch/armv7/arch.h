/* What the agent knows of 32-bit Arm. agent/probe.h explains the names. */
#ifndef SCA_ARCH_H
#define SCA_ARCH_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

enum { SCA_SECOND_ARGUMENT = 1, SCA_RETURN_POPS = 0, THUMB_STATE = 0x20 };

enum { SCA_FRAME_COLUMN = -1, SCA_CFA_ABOVE_SP = 0 };

#define SCA_SIGNAL_HANDLER

static inline void sca_arch_enter_handler(void) {}

static inline uintptr_t *sca_arch_registers(const ucontext_t *context) {
    return (uintptr_t *)&context->uc_mcontext.arm_r0;
}

static inline uintptr_t sca_arch_pc(const ucontext_t *context) {
    return context->uc_mcontext.arm_pc;
}

static inline uintptr_t sca_arch_sp(const ucontext_t *context) {
    return context->uc_mcontext.arm_sp;
}

static inline uintptr_t sca_arch_code_address(uintptr_t saved) {
    return saved & ~1U;
}

static inline uintptr_t sca_arch_return_address(const ucontext_t *context) {
    return sca_arch_code_address(context->uc_mcontext.arm_lr);
}

static inline bool sca_arch_calls_kernel(const ucontext_t *context, uintptr_t number) {
    const uint16_t *code = (const uint16_t *)sca_arch_pc(context);
    bool is_svc =
        context->uc_mcontext.arm_cpsr & THUMB_STATE ? code[0] == 0xdf00 : code[1] == 0xef00;
    return context->uc_mcontext.arm_r7 == number && is_svc;
}

/* The table says that there is no chain. */
static inline void sca_arch_read_frame(uintptr_t link, uintptr_t record[2]) {
    (void)link;
    record[0] = record[1] = 0;
}

static inline uint64_t sca_arch_control(void) {
    uint32_t fpscr = 0;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(fpscr));
    return fpscr & 0x07f79f00;
}

static inline void sca_arch_set_control(uint64_t control) {
    __asm__ volatile("vmsr fpscr, %0" : : "r"((uint32_t)control));
}

static inline void sca_arch_take_fixed(uint64_t fixed[3]) {
    uint32_t thread = 0;
    __asm__ volatile("mrc p15, 0, %0, c13, c0, 3" : "=r"(thread));
    fixed[0] = thread;
}

#endif
