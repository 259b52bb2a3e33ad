/* What the agent knows of x86-64. Every architecture's arch.h defines these names. */
#ifndef SCA_ARCH_H
#define SCA_ARCH_H

#include <stdint.h>
#include <ucontext.h>

enum {
    SCA_REGISTERS = 6,           /* callee-saved: rbx rbp r12-r15 */
    SCA_INTEGERS = 6,            /* how many of them, from the first, are integer registers */
    SCA_FRAME_REGISTER = 1,      /* the frame pointer's place among them */
    SCA_FRAME_RECORD_OFFSET = 0, /* from the frame pointer to the pair (link, return address) */
    SCA_RED_ZONE_BYTES = 128,
    SCA_SIGNAL_FRAME_BYTES = 3584, /* with AVX-512 state */
};

/* QEMU 7.2 enters handlers with a misaligned stack and the direction flag as it was. */
#define SCA_SIGNAL_HANDLER __attribute__((force_align_arg_pointer))

static inline void sca_arch_enter_handler(void) {
    __asm__ volatile("cld" ::: "memory");
}

static inline uint64_t sca_arch_pc(const ucontext_t *context) {
    return (uint64_t)context->uc_mcontext.gregs[REG_RIP];
}

static inline uint64_t sca_arch_sp(const ucontext_t *context) {
    return (uint64_t)context->uc_mcontext.gregs[REG_RSP];
}

/* A saved return address, without any signature. */
static inline uint64_t sca_arch_code_address(uint64_t saved) {
    return saved;
}

/* Floating-point control state without status flags: the x87 control word above MXCSR. */
static inline uint64_t sca_arch_control(void) {
    uint32_t mxcsr = 0;
    uint16_t x87 = 0;
    __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(mxcsr), "=m"(x87));
    return (uint64_t)(x87 & 0x0f3f) << 32 | (mxcsr & 0xffc0);
}

static inline void sca_arch_set_control(uint64_t control) {
    uint32_t mxcsr = (uint32_t)control;
    uint16_t x87 = (uint16_t)(control >> 32 | 0x40);
    __asm__ volatile("ldmxcsr %0; fldcw %1" : : "m"(mxcsr), "m"(x87));
}

#endif
