/* What the agent knows of AArch64. The x86-64 file explains the names. */
#ifndef SCA_ARCH_H
#define SCA_ARCH_H

#include <stdint.h>
#include <ucontext.h>

enum {
    SCA_REGISTERS = 19, /* x19-x29, d8-d15 */
    SCA_INTEGERS = 11,
    SCA_FRAME_REGISTER = 10,
    SCA_FRAME_RECORD_OFFSET = 0,
    SCA_RED_ZONE_BYTES = 0,
    SCA_SIGNAL_FRAME_BYTES = 4704,
};

#define SCA_SIGNAL_HANDLER

static inline void sca_arch_enter_handler(void) {}

static inline uint64_t sca_arch_pc(const ucontext_t *context) {
    return context->uc_mcontext.pc;
}

static inline uint64_t sca_arch_sp(const ucontext_t *context) {
    return context->uc_mcontext.sp;
}

static inline uint64_t sca_arch_code_address(uint64_t saved) {
    __asm__("mov x30, %0; hint #7 /* xpaclri */; mov %0, x30" : "+r"(saved) : : "x30");
    return saved;
}

static inline uint64_t sca_arch_control(void) {
    uint64_t fpcr = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(fpcr));
    return fpcr;
}

static inline void sca_arch_set_control(uint64_t control) {
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
}

#endif
