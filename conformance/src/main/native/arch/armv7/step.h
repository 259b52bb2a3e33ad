/* Single-stepping through Arm and Thumb code. No condition is evaluated: a branch gets traps on
 * both of its ways. */
#ifndef SCA_STEP_H
#define SCA_STEP_H

#include "arch.h"

/* bkpt, in Arm code and (its low half) in Thumb code. It traps whatever the condition is. */
static const uint32_t sca_trap = 0xe120be70;

#include "../breakpoints.h"

enum { PC = 15 };

/* Reading pc gives the address of the instruction plus 8, or plus 4 in Thumb code. */
static inline uintptr_t value_of(const ucontext_t *context, uintptr_t number, uintptr_t ahead) {
    return number == PC ? ahead : sca_arch_registers(context)[number];
}

static inline uintptr_t word_at(uintptr_t address) {
    return *(const uintptr_t *)address;
}

/* Where ldm finds pc, which is the last of its registers. Bit 24 is "before" and bit 23 "upwards".
 */
static inline uintptr_t last_of_list(uint32_t i, uintptr_t base) {
    uintptr_t before = field(i, 24, 24, 2);
    return word_at(field(i, 23, 23, 0) ? base + 4 * __builtin_popcount(i & 0xffff) - 4 + before
                                       : base - before);
}

static inline uintptr_t arm_target(uint32_t i, uintptr_t ahead, const ucontext_t *context) {
    uintptr_t base = value_of(context, field(i, 19, 16, 0), ahead);
    uintptr_t shifted = value_of(context, field(i, 3, 0, 0), ahead) << field(i, 11, 7, 0);
    if (matches(i, 0x0e000000, 0x0a000000)) { /* b, bl; blx, which goes to Thumb code */
        return ahead + signed_field(i, 23, 0, 2) + (i >> 28 == 15 ? field(i, 24, 24, 1) + 1 : 0);
    }
    if (i >> 28 == 15) {
        return 0;
    }
    if (matches(i, 0x0fffffd0, 0x012fff10)) { /* bx, blx */
        return value_of(context, field(i, 3, 0, 0), ahead);
    }
    if (matches(i, 0x0e108000, 0x08108000)) {
        return last_of_list(i, base);
    }
    if (matches(i, 0x0c50f000, 0x0410f000) && !matches(i, 0x02000010, 0x02000010)) { /* ldr pc */
        uintptr_t offset = !field(i, 24, 24, 0)  ? 0
                           : field(i, 25, 25, 0) ? shifted
                                                 : field(i, 11, 0, 0);
        return word_at(field(i, 23, 23, 0) ? base + offset : base - offset);
    }
    uintptr_t small = field(i, 7, 0, 0), rotation = field(i, 11, 8, 1);
    uintptr_t operand =
        field(i, 25, 25, 0) ? small >> rotation | small << (-rotation & 31) : shifted;
    return matches(i, 0x0df0f000, 0x01a0f000)   ? operand        /* mov pc */
           : matches(i, 0x0df0f000, 0x0080f000) ? base + operand /* add pc */
           : matches(i, 0x0df0f000, 0x0040f000) ? base - operand /* sub pc */
                                                : 0;
}

static inline uintptr_t short_thumb_target(uint32_t i, uintptr_t ahead, const ucontext_t *context) {
    uintptr_t source = value_of(context, field(i, 6, 3, 0), ahead);
    if (matches(i, 0xff00, 0x4700)) { /* bx, blx */
        return source;
    }
    if (matches(i, 0xff00, 0xbd00)) { /* pop {..., pc} */
        return word_at(sca_arch_sp(context) + 4 * __builtin_popcount(i & 0xff));
    }
    if (matches(i, 0xfd87, 0x4487)) { /* mov pc, add pc */
        return (source + (field(i, 9, 9, 0) ? 0 : ahead)) | 1;
    }
    if (matches(i, 0xf500, 0xb100)) { /* cbz, cbnz */
        return ahead + field(i, 9, 9, 6) + field(i, 7, 3, 1) + 1;
    }
    if (matches(i, 0xf000, 0xd000) && !matches(i, 0x0e00, 0x0e00)) { /* b with a condition */
        return ahead + signed_field(i, 7, 0, 1) + 1;
    }
    return matches(i, 0xf800, 0xe000) ? ahead + signed_field(i, 10, 0, 1) + 1 : 0;
}

static inline uintptr_t long_thumb_target(uint32_t i, uintptr_t ahead, const ucontext_t *context) {
    uintptr_t base = value_of(context, field(i, 19, 16, 0), ahead);
    uintptr_t index = value_of(context, field(i, 3, 0, 0), ahead);
    if (matches(i, 0xf800d000,
                0xf0008000)) { /* b with a condition; conditions 14 and 15 are others */
        uintptr_t offset = signed_field(i, 26, 26, 20) + field(i, 11, 11, 19) +
                           field(i, 13, 13, 18) + field(i, 21, 16, 12) + field(i, 10, 0, 1);
        return matches(i, 0x03800000, 0x03800000) ? 0 : ahead + offset + 1;
    }
    if (matches(i, 0xf8008000, 0xf0008000)) { /* b, bl; blx, which goes to Arm code */
        uint32_t flipped = field(i, 26, 26, 0) ? i : ~i;
        uintptr_t offset = signed_field(i, 26, 26, 24) + field(flipped, 13, 13, 23) +
                           field(flipped, 11, 11, 22) + field(i, 25, 16, 12) + field(i, 10, 0, 1);
        return field(i, 12, 12, 0) ? ahead + offset + 1 : (ahead & ~3U) + offset;
    }
    if (matches(i, 0xfff0ffe0, 0xe8d0f000)) { /* tbb, tbh */
        return ahead + 1 +
               2 * (field(i, 4, 4, 0) ? ((const uint16_t *)base)[index]
                                      : ((const uint8_t *)base)[index]);
    }
    if (matches(i, 0xffd08000, 0xe8908000) || matches(i, 0xffd08000, 0xe9108000)) {
        return last_of_list(i, base);
    }
    if (!matches(i, 0xff70f000, 0xf850f000)) { /* All that is left is ldr pc. */
        return 0;
    }
    if (field(i, 19, 16, 0) == PC || field(i, 23, 23, 0)) {
        base = field(i, 19, 16, 0) == PC ? ahead & ~3U : base;
        return word_at(field(i, 23, 23, 0) ? base + field(i, 11, 0, 0) : base - field(i, 11, 0, 0));
    }
    uintptr_t offset = !field(i, 10, 10, 0) ? 0
                       : field(i, 9, 9, 0)  ? field(i, 7, 0, 0)
                                            : -field(i, 7, 0, 0);
    return word_at(base + (field(i, 11, 11, 0) ? offset : index << field(i, 5, 4, 0)));
}

static inline struct sca_decoded sca_arch_decode(uintptr_t pc, const ucontext_t *context) {
    if (pc % 2 == 0) {
        uint32_t i = word_at(pc);
        /* An unconditional ldr pc may read the word after it, which must hold no trap. */
        return (struct sca_decoded){
            matches(i, 0xfc5ff000, 0xe41ff000) ? 0 : pc + 4, arm_target(i, pc + 8, context),
            matches(i, 0x0f900ff0, 0x01900f90), matches(i, 0x0f900ff0, 0x01800f90)};
    }
    const uint16_t *halves = (const uint16_t *)(pc - 1);
    if (halves[0] < 0xe800) {
        return (struct sca_decoded){.next = pc + 2,
                                    .target = short_thumb_target(halves[0], pc + 3, context)};
    }
    uint32_t i = (uint32_t)halves[0] << 16 | halves[1];
    bool is_exclusive = matches(i, 0xffe00000, 0xe8400000) || matches(i, 0xffe000c0, 0xe8c00040);
    bool reads_next = matches(i, 0xffffffe0, 0xe8dff000) || matches(i, 0xff7ff000, 0xf85ff000);
    return (struct sca_decoded){reads_next ? 0 : pc + 4, long_thumb_target(i, pc + 3, context),
                                is_exclusive && field(i, 20, 20, 0),
                                is_exclusive && !field(i, 20, 20, 0)};
}

static inline bool sca_arch_arm_step(ucontext_t *context) {
    return sca_place_traps(
        sca_arch_pc(context) + ((context->uc_mcontext.arm_cpsr & THUMB_STATE) != 0), context);
}

static inline bool sca_arch_disarm_step(const siginfo_t *info, ucontext_t *context) {
    return sca_remove_traps(sca_arch_pc(context)) || info->si_code == SI_TKILL;
}

static inline bool sca_arch_sp_is_legal(const ucontext_t *context) {
    return sca_arch_sp(context) % 4 == 0;
}

#endif
