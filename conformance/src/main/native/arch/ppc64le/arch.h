/* What the agent knows of ppc64le. agent/probe.h explains the names. */
#ifndef SCA_ARCH_H
#define SCA_ARCH_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* Places in a signal's context. */
enum { NEXT_INSTRUCTION = 32, COUNT_REGISTER = 35, LINK_REGISTER = 36 };

enum { SCA_SECOND_ARGUMENT = 4, SCA_RETURN_POPS = 0 };

enum { SCA_FRAME_COLUMN = -1, SCA_CFA_ABOVE_SP = 0 };

#define SCA_SIGNAL_HANDLER

static inline void sca_arch_enter_handler(void) {}

static inline uintptr_t *sca_arch_registers(const ucontext_t *context) {
    return (uintptr_t *)context->uc_mcontext.gp_regs;
}

static inline uintptr_t sca_arch_pc(const ucontext_t *context) {
    return sca_arch_registers(context)[NEXT_INSTRUCTION];
}

static inline uintptr_t sca_arch_sp(const ucontext_t *context) {
    return sca_arch_registers(context)[1];
}

static inline uintptr_t sca_arch_return_address(const ucontext_t *context) {
    return sca_arch_registers(context)[LINK_REGISTER];
}

static inline uintptr_t sca_arch_code_address(uintptr_t saved) {
    return saved;
}

/* sc and scv. */
static inline bool sca_arch_calls_kernel(const ucontext_t *context, uintptr_t number) {
    return sca_arch_registers(context)[0] == number &&
           *(const uint32_t *)sca_arch_pc(context) >> 26 == 17;
}

/* A function keeps its return address in its caller's frame. */
static inline void sca_arch_read_frame(uintptr_t link, uintptr_t record[2]) {
    record[0] = *(const uintptr_t *)link;
    record[1] = record[0] != 0 ? ((const uintptr_t *)record[0])[2] : 0;
}

/* VSCR's NJ bit above FPSCR's modes. The vector register goes through a GPR. */
static inline uint64_t sca_arch_control(void) {
    uint64_t fpscr = 0, vscr = 0;
    __asm__ volatile("mffs 0; mfvsrd %0, 0; mfvscr 0; vsldoi 0, 0, 0, 8; mfvsrd %1, 32"
                     : "=r"(fpscr), "=r"(vscr)
                     :
                     : "fr0", "v0");
    return (vscr & 0x10000) << 32 | (fpscr & 0xff);
}

static inline void sca_arch_set_control(uint64_t control) {
    __asm__ volatile("mtvsrd 0, %0; mtfsf 3, 0; mtvsrd 32, %1; vsldoi 0, 0, 0, 8; mtvscr 0"
                     :
                     : "r"(control), "r"(control >> 32)
                     : "fr0", "v0");
}

static inline void sca_arch_take_fixed(uint64_t fixed[3]) {
    __asm__ volatile("mr %0, 13" : "=r"(fixed[0]));
}

#endif
