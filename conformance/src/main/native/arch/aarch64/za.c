/* The lazy saving of SME's ZA storage, as AAPCS64 describes it, with a few slices. The instructions
 * are written as numbers, for assemblers that do not know SME. */
#include "plan.h"
#include "probe.h"

#include <sys/auxv.h>

enum { HAS_SME = 1 << 23, ZA_IS_ON = 2, SLICES = 3, LONGEST_SLICE_WORDS = 32 };

/* What TPIDR2_EL0 points to while a save is pending. */
static struct pending_save {
    _Alignas(16) word *buffer;
    word slice_count;
    word slices[SLICES * LONGEST_SLICE_WORDS];
    word value; /* Slice n begins with value + n. */
} saves[SCA_ACTORS];

static word *slice(word *buffer, word index) {
    word bytes = 0;
    __asm__ volatile(".inst 0x04bf5829 /* rdsvl x9, 1 */; mov %0, x9" : "=r"(bytes) : : "x9");
    return buffer + index * bytes / sizeof(word);
}

bool sca_arch_leave_unsaved(word actor, word value) {
    if (!(getauxval(AT_HWCAP2) & HAS_SME)) {
        return false;
    }
    struct pending_save *save = &saves[actor];
    *save = (struct pending_save){save->slices, SLICES, {0}, value};
    __asm__ volatile(".inst 0xd503457f /* smstart za */");
    for (word i = 0; i < SLICES; i++) {
        *slice(save->slices, i) = value + i;
        __asm__ volatile("mov x9, %0; mov x12, %1\n"
                         ".inst 0xe1000120 /* ldr za[w12, 0], [x9] */\n"
                         "str xzr, [x9]"
                         :
                         : "r"(slice(save->slices, i)), "r"(i)
                         : "x9", "x12", "memory");
    }
    __asm__ volatile("msr s3_3_c13_c0_5 /* tpidr2_el0 */, %0" : : "r"(save) : "memory");
    return true;
}

/* Stores ZA if a save is still pending: in `buffer`, or else where the save asks. Turns ZA off. */
static void settle(word *buffer) {
    const struct pending_save *pending = NULL;
    word modes = 0;
    __asm__ volatile("mrs %0, s3_3_c13_c0_5; mrs %1, s3_3_c4_c2_2 /* svcr */"
                     : "=r"(pending), "=r"(modes));
    for (word i = 0; i < SLICES && pending != NULL && (modes & ZA_IS_ON); i++) {
        __asm__ volatile("mov x9, %0; mov x12, %1; .inst 0xe1200120 /* str za[w12, 0], [x9] */"
                         :
                         : "r"(slice(buffer != NULL ? buffer : pending->buffer, i)), "r"(i)
                         : "x9", "x12", "memory");
    }
    __asm__ volatile("msr s3_3_c13_c0_5, xzr; .inst 0xd503447f /* smstop za */");
}

word sca_arch_take_back_unsaved(word actor) {
    struct pending_save *save = &saves[actor];
    settle(save->slices);
    for (word i = 0; i < SLICES; i++) {
        if (*slice(save->slices, i) != save->value + i) {
            return *slice(save->slices, i) == save->value ? 0 : *slice(save->slices, i);
        }
    }
    return save->value;
}

void sca_arch_commit_unsaved(void) {
    settle(NULL);
}
