/* What the agent knows of RISC-V 64. The x86-64 file explains the names. */
#ifndef SCA_ARCH_H
#define SCA_ARCH_H

#include <stdint.h>
#include <ucontext.h>

enum {
    SCA_REGISTERS = 24, /* s0-s11, fs0-fs11 */
    SCA_INTEGERS = 12,
    SCA_FRAME_REGISTER = 0,
    SCA_FRAME_RECORD_OFFSET = -16,
    SCA_RED_ZONE_BYTES = 0,
    SCA_SIGNAL_FRAME_BYTES = 2176, /* with 256-bit vector state */
};

#define SCA_SIGNAL_HANDLER

/* The linker may reach globals through gp, and the subject may have broken it. */
static inline void sca_arch_enter_handler(void) {
    __asm__ volatile(".option push\n.option norelax\nlla gp, __global_pointer$\n.option pop"
                     :
                     :
                     : "memory");
}

static inline uint64_t sca_arch_pc(const ucontext_t *context) {
    return context->uc_mcontext.__gregs[REG_PC];
}

static inline uint64_t sca_arch_sp(const ucontext_t *context) {
    return context->uc_mcontext.__gregs[REG_SP];
}

static inline uint64_t sca_arch_code_address(uint64_t saved) {
    return saved;
}

static inline uint64_t sca_arch_control(void) {
    uint64_t frm = 0;
    __asm__ volatile("frrm %0" : "=r"(frm));
    return frm;
}

static inline void sca_arch_set_control(uint64_t control) {
    __asm__ volatile("fsrm %0" : : "r"(control));
}

#endif
