/* Single-stepping on POWER. */
#ifndef SCA_STEP_H
#define SCA_STEP_H

#include "arch.h"

static const uint32_t sca_trap = 0x7fe00008; /* trap */

#include "../breakpoints.h"

static inline struct sca_decoded sca_arch_decode(uintptr_t pc, const ucontext_t *context) {
    uint32_t i = *(const uint32_t *)pc;
    uintptr_t opcode = field(i, 31, 26, 0), extended = field(i, 10, 1, 0);
    /* lwarx, lbarx, ldarx, lharx; stwcx., stdcx., stbcx., sthcx. Opcode 1 is a prefix. */
    struct sca_decoded found = {
        pc + (opcode == 1 ? 8 : 4), 0, opcode == 31 && (extended & ~0x60UL) == 20,
        opcode == 31 && (extended == 150 || extended == 214 || extended == 694 || extended == 726)};
    if (opcode == 18) { /* b, bl */
        found.target = pc + signed_field(i, 25, 2, 2);
    } else if (opcode == 16) { /* bc */
        found.target = pc + signed_field(i, 15, 2, 2);
    } else if (opcode == 19 && (extended == 16 || extended == 528)) { /* bclr, bcctr */
        found.target =
            sca_arch_registers(context)[extended == 16 ? LINK_REGISTER : COUNT_REGISTER] & ~3UL;
    }
    return found;
}

static inline bool sca_arch_arm_step(ucontext_t *context) {
    return sca_place_traps(sca_arch_pc(context), context);
}

static inline bool sca_arch_disarm_step(const siginfo_t *info, ucontext_t *context) {
    return sca_remove_traps(sca_arch_pc(context)) || info->si_code == SI_TKILL;
}

static inline bool sca_arch_sp_is_legal(const ucontext_t *context) {
    return sca_arch_sp(context) % 16 == 0;
}

#endif
