/* Single-stepping on RISC-V. */
#ifndef SCA_STEP_H
#define SCA_STEP_H

#include "arch.h"

static const uint16_t sca_trap = 0x9002; /* c.ebreak, which is no longer than any instruction */

#include "../breakpoints.h"

/* The context keeps pc in the place of x0. */
static inline uintptr_t value_of(const ucontext_t *context, uintptr_t number) {
    return number == 0 ? 0 : sca_arch_registers(context)[number];
}

static inline struct sca_decoded sca_arch_decode(uintptr_t pc, const ucontext_t *context) {
    /* In halves: an instruction is aligned to two bytes, and a compressed one may end the mapping.
     */
    const uint16_t *halves = (const uint16_t *)pc;
    bool whole = matches(halves[0], 3, 3);
    uint32_t i = halves[0] | (whole ? (uint32_t)halves[1] << 16 : 0);
    struct sca_decoded found = {pc + (whole ? 4 : 2), 0, matches(i, 0xf800007f, 0x1000002f),
                                matches(i, 0xf800007f, 0x1800002f)};
    if (matches(i, 0x7f, 0x63)) { /* the conditional branches */
        found.target = pc + signed_field(i, 31, 31, 12) + field(i, 7, 7, 11) + field(i, 30, 25, 5) +
                       field(i, 11, 8, 1);
    } else if (matches(i, 0xc003, 0xc001)) { /* c.beqz, c.bnez */
        found.target = pc + signed_field(i, 12, 12, 8) + field(i, 6, 5, 6) + field(i, 2, 2, 5) +
                       field(i, 11, 10, 3) + field(i, 4, 3, 1);
    } else if (matches(i, 0x7f, 0x6f)) { /* jal */
        found.next = 0;
        found.target = pc + signed_field(i, 31, 31, 20) + field(i, 19, 12, 12) +
                       field(i, 20, 20, 11) + field(i, 30, 21, 1);
    } else if (matches(i, 0xe003, 0xa001)) { /* c.j */
        found.next = 0;
        found.target = pc + signed_field(i, 12, 12, 11) + field(i, 8, 8, 10) + field(i, 10, 9, 8) +
                       field(i, 6, 6, 7) + field(i, 7, 7, 6) + field(i, 2, 2, 5) +
                       field(i, 11, 11, 4) + field(i, 5, 3, 1);
    } else if (matches(i, 0x7f, 0x67)) { /* jalr */
        found.next = 0;
        found.target = (value_of(context, field(i, 19, 15, 0)) + signed_field(i, 31, 20, 0)) & ~1UL;
    } else if (matches(i, 0xe07f, 0x8002)) { /* c.jr, c.jalr */
        found.next = 0;
        found.target = value_of(context, field(i, 11, 7, 0)) & ~1UL;
    }
    return found;
}

static inline bool sca_arch_arm_step(ucontext_t *context) {
    return sca_place_traps(sca_arch_pc(context), context);
}

static inline bool sca_arch_disarm_step(const siginfo_t *info, ucontext_t *context) {
    return sca_remove_traps(sca_arch_pc(context)) || info->si_code == SI_TKILL;
}

/* The ABI wants sp aligned at every instruction. */
static inline bool sca_arch_sp_is_legal(const ucontext_t *context) {
    return sca_arch_sp(context) % 16 == 0;
}

#endif
