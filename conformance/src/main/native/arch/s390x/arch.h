/* What the agent knows of s390x. agent/probe.h explains the names. */
#ifndef SCA_ARCH_H
#define SCA_ARCH_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

enum { SCA_SECOND_ARGUMENT = 3, SCA_RETURN_POPS = 0 };

enum { SCA_FRAME_COLUMN = -1, SCA_CFA_ABOVE_SP = 160 };

#define SCA_SIGNAL_HANDLER

static inline void sca_arch_enter_handler(void) {}

static inline uintptr_t *sca_arch_registers(const ucontext_t *context) {
    return (uintptr_t *)context->uc_mcontext.gregs;
}

static inline uintptr_t sca_arch_pc(const ucontext_t *context) {
    return context->uc_mcontext.psw.addr;
}

static inline uintptr_t sca_arch_sp(const ucontext_t *context) {
    return sca_arch_registers(context)[15];
}

static inline uintptr_t sca_arch_return_address(const ucontext_t *context) {
    return sca_arch_registers(context)[14];
}

static inline uintptr_t sca_arch_code_address(uintptr_t saved) {
    return saved;
}

/* svc has the number in itself, or else in r1. */
static inline bool sca_arch_calls_kernel(const ucontext_t *context, uintptr_t number) {
    const unsigned char *code = (const unsigned char *)sca_arch_pc(context);
    return code[0] == 0x0a && (code[1] != 0 ? code[1] : sca_arch_registers(context)[1]) == number;
}

/* The table says that there is no chain. */
static inline void sca_arch_read_frame(uintptr_t link, uintptr_t record[2]) {
    (void)link;
    record[0] = record[1] = 0;
}

static inline uint64_t sca_arch_control(void) {
    uint32_t fpc = 0;
    __asm__ volatile("efpc %0" : "=d"(fpc));
    return fpc & 0xfc000077;
}

static inline void sca_arch_set_control(uint64_t control) {
    __asm__ volatile("sfpc %0" : : "d"((uint32_t)control));
}

static inline void sca_arch_take_fixed(uint64_t fixed[3]) {
    __asm__ volatile("stam %%a0, %%a1, %0" : "=Q"(fixed[0]));
}

#endif
