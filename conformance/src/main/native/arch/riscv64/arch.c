/* Single-stepping on RISC-V: decodes where an instruction can lead, and patches `c.ebreak` there,
 * which is no longer than any instruction. */
#include "probe.h"

enum { LONGEST_RESERVED_SEQUENCE = 16 };

static bool matches(uint32_t instruction, uint32_t mask, uint32_t pattern) {
    return (instruction & mask) == pattern;
}

static word length_at(word pc) {
    return matches(*(const uint16_t *)pc, 3, 3) ? 4 : 2;
}

/* In halves: an instruction is aligned to two bytes, and a compressed one may end the mapping. */
static uint32_t instruction_at(word pc) {
    const uint16_t *halves = (const uint16_t *)pc;
    return length_at(pc) == 2 ? halves[0] : halves[0] | (uint32_t)halves[1] << 16;
}

/* Moves the instruction's bits `high` to `low` so that the lowest lands on bit `to`. */
static word bits(uint32_t instruction, unsigned high, unsigned low, unsigned to) {
    return (word)(instruction >> low & ((2U << (high - low)) - 1)) << to;
}

/* The same for an offset's sign bit, which fills all from `to` up. */
static word sign(uint32_t instruction, unsigned bit, unsigned to) {
    return -bits(instruction, bit, bit, to);
}

/* Returns 0 for anything but a conditional branch. */
static word branch_target(word pc) {
    uint32_t i = instruction_at(pc);
    if (matches(i, 0x7f, 0x63)) {
        return pc + sign(i, 31, 12) + bits(i, 7, 7, 11) + bits(i, 30, 25, 5) + bits(i, 11, 8, 1);
    }
    if (matches(i, 0xc003, 0xc001)) { /* c.beqz, c.bnez */
        return pc + sign(i, 12, 8) + bits(i, 6, 5, 6) + bits(i, 2, 2, 5) + bits(i, 11, 10, 3) +
               bits(i, 4, 3, 1);
    }
    return 0;
}

/* Returns 0 for anything but jal and c.j. */
static word jump_target(word pc) {
    uint32_t i = instruction_at(pc);
    if (matches(i, 0x7f, 0x6f)) {
        return pc + sign(i, 31, 20) + bits(i, 19, 12, 12) + bits(i, 20, 20, 11) +
               bits(i, 30, 21, 1);
    }
    if (matches(i, 0xe003, 0xa001)) {
        return pc + sign(i, 12, 11) + bits(i, 8, 8, 10) + bits(i, 10, 9, 8) + bits(i, 6, 6, 7) +
               bits(i, 7, 7, 6) + bits(i, 2, 2, 5) + bits(i, 11, 11, 4) + bits(i, 5, 3, 1);
    }
    return 0;
}

/* Returns the address after the `sc` that goes with the `lr` at `start`, or else after the `lr`. */
static word end_of_reserved_sequence(word start) {
    word pc = start;
    for (int i = 0; i < LONGEST_RESERVED_SEQUENCE; i++, pc += length_at(pc)) {
        if (matches(instruction_at(pc), 0xf800007f, 0x1800002f)) {
            return pc + length_at(pc);
        }
    }
    return start + length_at(start);
}

/* A trap between `lr` and its `sc` would make the store fail for ever. */
static size_t leave_reserved_sequence(word start, word *successors) {
    word end = end_of_reserved_sequence(start);
    size_t count = 0;
    successors[count++] = end;
    for (word pc = start; pc < end && count < SCA_MOST_SUCCESSORS; pc += length_at(pc)) {
        word target = branch_target(pc) != 0 ? branch_target(pc) : jump_target(pc);
        if (target != 0 && (target < start || target > end)) {
            successors[count++] = target;
        }
    }
    return count;
}

/* The context keeps pc in the place of x0. */
static word value_of(const ucontext_t *context, word number) {
    return number == 0 ? 0 : context->uc_mcontext.__gregs[number];
}

static size_t find_successors(const ucontext_t *context, word *successors) {
    word pc = sca_arch_pc(context);
    uint32_t i = instruction_at(pc);
    if (matches(i, 0xf800007f, 0x1000002f)) {
        return leave_reserved_sequence(pc, successors);
    }
    if (matches(i, 0x7f, 0x67)) { /* jalr */
        word offset = sign(i, 31, 11) + bits(i, 30, 20, 0);
        successors[0] = (value_of(context, bits(i, 19, 15, 0)) + offset) & ~(word)1;
    } else if (matches(i, 0xe07f, 0x8002)) { /* c.jr, c.jalr */
        successors[0] = value_of(context, bits(i, 11, 7, 0)) & ~(word)1;
    } else {
        successors[0] = jump_target(pc) != 0 ? jump_target(pc) : pc + length_at(pc);
    }
    successors[1] = branch_target(pc);
    return successors[1] != 0 ? 2 : 1;
}

void sca_arch_arm_step(ucontext_t *context) {
    static const uint16_t ebreak = 0x9002;
    word successors[SCA_MOST_SUCCESSORS];
    sca_place_breakpoints(successors, find_successors(context, successors), &ebreak, sizeof ebreak);
}

void sca_arch_disarm_step(ucontext_t *context) {
    (void)context;
    sca_remove_breakpoints();
}

/* The ABI wants sp aligned at every instruction. */
bool sca_arch_sp_is_legal(const ucontext_t *context) {
    return sca_arch_sp(context) % 16 == 0;
}

word *sca_arch_second_argument(ucontext_t *context) {
    return (word *)&context->uc_mcontext.__gregs[REG_A0 + 1];
}

bool sca_arch_calls_kernel(const ucontext_t *context, word number) {
    return value_of(context, REG_A0 + 7) == number &&
           instruction_at(sca_arch_pc(context)) == 0x73; /* ecall */
}

struct sca_promise sca_arch_promise(const ucontext_t *context) {
    struct sca_promise promise = {.pc = value_of(context, REG_RA), .sp = sca_arch_sp(context)};
    for (size_t i = 0; i < SCA_INTEGERS; i++) {
        promise.integers[i] = value_of(context, i < 2 ? 8 + i : 16 + i); /* x8, x9, x18-x27 */
    }
    return promise;
}
