#include "decoder.h"

#include <string.h>

enum { REX_B = 1, REX_X = 2, HAS_INDEX_BYTE = 4, NO_BASE = 5, IS_REGISTER = 3 };

static greg_t *numbered(greg_t *registers, unsigned low_bits, bool high) {
    static const int places[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                 REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                 REG_R12, REG_R13, REG_R14, REG_R15};
    return &registers[places[(low_bits & 7) + (high ? 8 : 0)]];
}

/* Reads a memory operand from its ModRM byte on. */
static void read_address(struct sca_instruction *found, const uint8_t *code, unsigned rex,
                         greg_t *registers) {
    unsigned mode = *code >> 6, base = *code++ & 7;
    bool relative = mode == 0 && base == NO_BASE;
    if (base == HAS_INDEX_BYTE) {
        const greg_t *index = numbered(registers, *code >> 3, rex & REX_X);
        found->address = index == &registers[REG_RSP] ? 0 : (word)*index << (*code >> 6);
        base = *code++ & 7;
    }
    bool has_base = mode != 0 || base != NO_BASE;
    int32_t offset = 0;
    if (mode == 1) {
        offset = *code < 0x80 ? *code : *code - 0x100;
        code++;
    } else if (mode == 2 || !has_base) {
        memcpy(&offset, code, sizeof offset);
        code += sizeof offset;
    }
    found->next_pc = (word)code;
    found->address += (word)offset + (has_base ? (word)*numbered(registers, base, rex & REX_B) : 0);
    found->address += relative ? found->next_pc : 0;
}

static bool is_prefix(uint8_t byte) {
    return byte == 0xf2 || byte == 0xf3 || (byte & 0xfc) == 0x64 || (byte & 0xe7) == 0x26;
}

/* `code` follows the prefix f3 and the escape 0f. */
static void read_cet(struct sca_instruction *found, const uint8_t *code, unsigned rex,
                     greg_t *registers) {
    if (code[0] != 0x1e && code[0] != 0xae && code[0] != 0x01) {
        return;
    }
    unsigned mode = code[1] >> 6, extension = code[1] >> 3 & 7;
    found->operand = numbered(registers, code[1], rex & REX_B);
    found->next_pc = (word)(code + 2);
    if (code[0] == 0x1e && mode == IS_REGISTER && extension == 1) {
        found->mnemonic = SCA_RDSSP;
    } else if (code[0] == 0xae && mode == IS_REGISTER && extension == 5) {
        found->mnemonic = SCA_INCSSP;
    } else if (code[0] == 0x01 && code[1] == 0xea) {
        found->mnemonic = SCA_SAVEPREVSSP;
    } else if (code[0] == 0x01 && mode != IS_REGISTER && extension == 5) {
        found->mnemonic = SCA_RSTORSSP;
        read_address(found, code + 1, rex, registers);
    }
}

struct sca_instruction sca_decode(word pc, greg_t *registers) {
    struct sca_instruction found = {.mnemonic = SCA_OTHER, .pc = pc};
    const uint8_t *code = (const uint8_t *)pc;
    bool has_f3 = false;
    for (; is_prefix(*code); code++) {
        has_f3 |= *code == 0xf3;
    }
    unsigned rex = (*code & 0xf0) == 0x40 ? *code++ : 0;
    if (code[0] == 0xc3 || code[0] == 0xc2) {
        found.mnemonic = SCA_RET;
    } else if (code[0] == 0xe8) {
        /* A call to the next instruction only reads the pc, and the CPU pushes no shadow for it. */
        found.mnemonic = (code[1] | code[2] | code[3] | code[4]) != 0 ? SCA_CALL : SCA_OTHER;
    } else if (code[0] == 0xff && (code[1] >> 3 & 7) == 2) {
        found.mnemonic = SCA_CALL;
    } else if (code[0] == 0x0f && code[1] == 0x05) {
        found.mnemonic = SCA_SYSCALL;
        found.next_pc = (word)(code + 2);
    } else if (code[0] == 0x0f && has_f3) {
        read_cet(&found, code + 1, rex, registers);
    }
    return found;
}
