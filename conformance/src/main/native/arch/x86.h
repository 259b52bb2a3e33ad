/* What x86-64 and i386 share of arch.h. */
#ifndef SCA_X86_H
#define SCA_X86_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* QEMU 7.2 enters handlers with a misaligned stack and the direction flag as it was. */
#define SCA_SIGNAL_HANDLER __attribute__((force_align_arg_pointer))

static inline uintptr_t *sca_arch_registers(const ucontext_t *context) {
    return (uintptr_t *)context->uc_mcontext.gregs;
}

static inline uintptr_t sca_arch_code_address(uintptr_t saved) {
    return saved;
}

static inline void sca_arch_read_frame(uintptr_t link, uintptr_t record[2]) {
    record[0] = ((const uintptr_t *)link)[0];
    record[1] = ((const uintptr_t *)link)[1];
}

/* The x87 control word above MXCSR. */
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

/* The direction flag, the thread pointer, and two bits for each x87 register that is not empty. */
static inline void sca_arch_take_fixed(uint64_t fixed[3]) {
    uint32_t x87[7];
    const char *cursor = (const char *)x87;
    /* lods moves its cursor the way that the flag says. fnstenv masks all exceptions. */
    __asm__ volatile("fnstenv %0; fldcw %0; emms; lodsb; cld"
                     : "=m"(x87), "+S"(cursor)
                     :
                     : "ax", "memory");
    fixed[0] = (uintptr_t)cursor < (uintptr_t)x87 ? 0x400 : 0;
    uintptr_t thread = 0;
    __asm__ volatile("mov %%" SCA_THREAD_SEGMENT ":0, %0" : "=r"(thread));
    fixed[1] = thread;
    fixed[2] = ~x87[2] & 0xffff;
}

#endif
