/* Single-stepping on IBM Z. */
#ifndef SCA_STEP_H
#define SCA_STEP_H

#include "arch.h"

static const uint16_t sca_trap = 0; /* an illegal instruction: QEMU knows no breakpoint */

#define SCA_UNDO_TRAP(info, context) (context)->uc_mcontext.psw.addr = (uintptr_t)(info)->si_addr

#include "../breakpoints.h"

/* As a base, an index or a branch address, register 0 stands for none. */
static inline uintptr_t value_of(const ucontext_t *context, uintptr_t number) {
    return number == 0 ? 0 : sca_arch_registers(context)[number];
}

static inline struct sca_decoded sca_arch_decode(uintptr_t pc, const ucontext_t *context) {
    const unsigned char *code = (const unsigned char *)pc;
    uintptr_t length = code[0] < 0x40 ? 2 : code[0] < 0xc0 ? 4 : 6, low = code[1] & 15;
    uint32_t second = length > 2 ? code[2] << 8 | code[3] : 0;
    uint32_t third = length > 4 ? code[4] << 8 | code[5] : 0;
    struct sca_decoded found = {.next = pc + length};
    /* The last byte of a compare-and-branch, or of brxhg and brxlg. */
    bool compares = code[0] == 0xec &&
                    ((third & 0xde) == 0x44 || (third & 0xfe) == 0x76 || (third & 0xfc) == 0x7c);
    if (code[0] == 0x07 || code[0] == 0x0d) { /* bcr, basr */
        found.target = value_of(context, low);
    } else if (code[0] == 0x47 || code[0] == 0x4d) { /* bc, bas */
        found.target = value_of(context, low) + value_of(context, second >> 12) + (second & 0xfff);
    } else if ((code[0] == 0xa7 && low >= 4 && low <= 7) || (code[0] & 0xfe) == 0x84 || compares) {
        found.target =
            pc + signed_field(second, 15, 0, 1); /* brc, bras, brct, brctg, brxh, brxle */
    } else if ((code[0] == 0xc0 && (low == 4 || low == 5)) || (code[0] == 0xcc && low == 6)) {
        found.target =
            pc + signed_field(second, 15, 0, 17) + field(third, 15, 0, 1); /* brcl, brasl, brcth */
    } else if (code[0] == 0xec &&
               ((third & 0xfe) == 0xe4 || (third & 0xfe) == 0xf6 || (third & 0xfc) == 0xfc)) {
        found.target = value_of(context, second >> 12) + (second & 0xfff); /* crb and its kin */
    }
    /* With an empty mask, the first two never branch: they are the no-ops. */
    if ((code[0] == 0x07 || code[0] == 0x47) && code[1] >> 4 == 0) {
        found.target = 0;
    }
    return found;
}

static inline bool sca_arch_arm_step(ucontext_t *context) {
    return sca_place_traps(sca_arch_pc(context), context);
}

/* The signal for an illegal instruction points past it. libgcc's unwinder expects that of SIGILL
 * and SIGTRAP, so it is shown another signal. */
static inline bool sca_arch_disarm_step(siginfo_t *info, ucontext_t *context) {
    bool is_ours =
        sca_remove_traps(info->si_signo == SIGILL ? sca_arch_pc(context) - sizeof sca_trap : 0);
    context->uc_mcontext.psw.addr -= is_ours ? sizeof sca_trap : 0;
    is_ours |= info->si_code == SI_TKILL;
    info->si_signo = is_ours ? SIGPROF : info->si_signo;
    return is_ours;
}

static inline bool sca_arch_sp_is_legal(const ucontext_t *context) {
    return sca_arch_sp(context) % 8 == 0;
}

#endif
