/* Single-stepping on AArch64: decodes where an instruction can lead, and patches `brk` there. */
#include "probe.h"

enum { INSTRUCTION_BYTES = 4, LONGEST_EXCLUSIVE_SEQUENCE = 16, SP_OR_ZERO = 31, LINK = 30 };

static bool matches(uint32_t instruction, uint32_t mask, uint32_t pattern) {
    return (instruction & mask) == pattern;
}

static word relative(word pc, uint32_t instruction, unsigned low_bit, unsigned bits) {
    int64_t field = (int64_t)((uint64_t)instruction << (64 - low_bit - bits)) >> (64 - bits);
    return pc + (word)field * INSTRUCTION_BYTES;
}

static unsigned base_register(uint32_t instruction) {
    return instruction >> 5 & 31;
}

/* Returns 0 for anything but b.cond, cbz, cbnz, tbz and tbnz. */
static word conditional_target(word pc) {
    uint32_t instruction = *(const uint32_t *)pc;
    if (matches(instruction, 0xff000000, 0x54000000) ||
        matches(instruction, 0x7e000000, 0x34000000)) {
        return relative(pc, instruction, 5, 19);
    }
    return matches(instruction, 0x7e000000, 0x36000000) ? relative(pc, instruction, 5, 14) : 0;
}

/* A trap between an exclusive load and its store would make the store fail for ever. */
static size_t leave_exclusive_sequence(word start, word *successors) {
    size_t count = 0;
    word pc = start + INSTRUCTION_BYTES;
    for (int i = 0; i < LONGEST_EXCLUSIVE_SEQUENCE; i++, pc += INSTRUCTION_BYTES) {
        if (matches(*(const uint32_t *)pc, 0x3fc00000, 0x08000000)) {
            successors[count] = pc + INSTRUCTION_BYTES;
            return count + 1;
        }
        if (conditional_target(pc) > pc && count + 1 < SCA_MOST_SUCCESSORS) {
            successors[count++] = conditional_target(pc);
        }
    }
    successors[0] = start + INSTRUCTION_BYTES;
    return 1;
}

static size_t find_successors(const ucontext_t *context, word *successors) {
    word pc = sca_arch_pc(context);
    uint32_t instruction = *(const uint32_t *)pc;
    if (matches(instruction, 0x7c000000, 0x14000000)) { /* b, bl */
        successors[0] = relative(pc, instruction, 0, 26);
        return 1;
    }
    if (matches(instruction, 0xfe000000, 0xd6000000)) { /* br, blr, ret, with or without PAC */
        unsigned base = base_register(instruction);
        successors[0] =
            sca_arch_code_address(context->uc_mcontext.regs[base == SP_OR_ZERO ? LINK : base]);
        return 1;
    }
    if (matches(instruction, 0x3fc00000, 0x08400000)) {
        return leave_exclusive_sequence(pc, successors);
    }
    successors[0] = pc + INSTRUCTION_BYTES;
    successors[1] = conditional_target(pc);
    return successors[1] != 0 ? 2 : 1;
}

void sca_arch_arm_step(ucontext_t *context) {
    static const uint32_t brk = 0xd4200000;
    word successors[SCA_MOST_SUCCESSORS];
    sca_place_breakpoints(successors, find_successors(context, successors), &brk, sizeof brk);
}

void sca_arch_disarm_step(ucontext_t *context) {
    (void)context;
    sca_remove_breakpoints();
}

/* Hardware faults on a load or store through a misaligned sp; QEMU does not. */
bool sca_arch_sp_is_legal(const ucontext_t *context) {
    uint32_t instruction = *(const uint32_t *)sca_arch_pc(context);
    bool accesses_memory = matches(instruction, 0x0a000000, 0x08000000) &&
                           !matches(instruction, 0x3b000000, 0x18000000); /* pc-relative */
    return sca_arch_sp(context) % 16 == 0 || !accesses_memory ||
           base_register(instruction) != SP_OR_ZERO;
}

word *sca_arch_second_argument(ucontext_t *context) {
    return (word *)&context->uc_mcontext.regs[1];
}

bool sca_arch_calls_kernel(const ucontext_t *context, word number) {
    return context->uc_mcontext.regs[8] == number &&
           *(const uint32_t *)sca_arch_pc(context) == 0xd4000001; /* svc */
}

struct sca_promise sca_arch_promise(const ucontext_t *context) {
    struct sca_promise promise = {.pc = context->uc_mcontext.regs[LINK],
                                  .sp = sca_arch_sp(context)};
    for (size_t i = 0; i < SCA_INTEGERS; i++) {
        promise.integers[i] = context->uc_mcontext.regs[19 + i];
    }
    return promise;
}
