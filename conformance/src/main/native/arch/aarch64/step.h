/* Single-stepping on AArch64. */
#ifndef SCA_STEP_H
#define SCA_STEP_H

#include "arch.h"

static const uint32_t sca_trap = 0xd4200000; /* brk */

#include "../breakpoints.h"

static inline struct sca_decoded sca_arch_decode(uintptr_t pc, const ucontext_t *context) {
    uint32_t i = *(const uint32_t *)pc;
    struct sca_decoded found = {pc + 4, 0, matches(i, 0x3fc00000, 0x08400000),
                                matches(i, 0x3fc00000, 0x08000000)};
    if (matches(i, 0x7c000000, 0x14000000)) { /* b, bl */
        found = (struct sca_decoded){.target = pc + signed_field(i, 25, 0, 2)};
    } else if (matches(i, 0xfe000000, 0xd6000000)) { /* br, blr, ret, with or without PAC */
        uintptr_t base = field(i, 9, 5, 0) == 31 ? 30 : field(i, 9, 5, 0);
        found = (struct sca_decoded){.target =
                                         sca_arch_code_address(sca_arch_registers(context)[base])};
    } else if (matches(i, 0xff000000, 0x54000000) || matches(i, 0x7e000000, 0x34000000)) {
        found.target = pc + signed_field(i, 23, 5, 2); /* b.cond, cbz, cbnz */
    } else if (matches(i, 0x7e000000, 0x36000000)) {   /* tbz, tbnz */
        found.target = pc + signed_field(i, 18, 5, 2);
    }
    return found;
}

static inline bool sca_arch_arm_step(ucontext_t *context) {
    return sca_place_traps(sca_arch_pc(context), context);
}

static inline bool sca_arch_disarm_step(const siginfo_t *info, ucontext_t *context) {
    return sca_remove_traps(sca_arch_pc(context)) || info->si_code == SI_TKILL;
}

/* Hardware faults on a load or store through a misaligned sp; QEMU does not. */
static inline bool sca_arch_sp_is_legal(const ucontext_t *context) {
    uint32_t i = *(const uint32_t *)sca_arch_pc(context);
    bool pc_relative = matches(i, 0x3b000000, 0x18000000);
    return sca_arch_sp(context) % 16 == 0 || !matches(i, 0x0a0003e0, 0x080003e0) || pc_relative;
}

#endif
