/* CET's shadow stack in software, so that any machine can enforce it. Every instruction traps. The
 * handler follows each call and ret, and carries out CET's instructions and system calls itself. */
#include "../../control.h"
#include "decoder.h"
#include "memory.h"
#include "session.h"
#include "shadow_memory.h"
#include "step.h"
#include "traps.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MAIN_STACK_BYTES = 1 << 16,
    MAP_SHADOW_STACK = 453,
    SET_TOKEN = 1,
    ARCH_SHSTK_ENABLE = 0x5001,
    ARCH_SHSTK_STATUS = 0x5005,
    /* The low bits of a token. */
    LONG_MODE = 1,
    PREVIOUS = 2,
};

static word ssp;
static struct sca_instruction under_way;
static word skipped_call_returns_to;

/* Where a call that was not stepped comes back. */
extern const char sca_end_of_skipped_call[];
__asm__(".pushsection .text; .globl sca_end_of_skipped_call; .hidden sca_end_of_skipped_call\n"
        "sca_end_of_skipped_call: int3; .popsection");

static _Noreturn void violate(const char *message) {
    if (sca_mailbox == NULL) {
        _exit(SCA_VIOLATION_TRAPPED);
    }
    sca_end_violated(message, under_way.pc);
}

static word *slot(word address) {
    word *found = sca_shadow_slot(address);
    if (found == NULL) {
        violate("the shadow stack was used outside its memory");
    }
    return found;
}

static void follow(word pc, word sp) {
    if (under_way.mnemonic == SCA_CALL) {
        ssp -= sizeof(word);
        *slot(ssp) = *(const word *)sp;
    } else if (under_way.mnemonic == SCA_RET) {
        const word *expected = sca_shadow_slot(ssp);
        if (expected == NULL || *expected != pc) {
            violate("a ret does not go to the address on the shadow stack");
        }
        ssp += sizeof(word);
    }
}

static greg_t map_shadow_stack(word bytes, word flags) {
    if (bytes == 0 || bytes % sizeof(word) != 0) {
        return -EINVAL;
    }
    /* sc_context_make has no way to refuse. */
    word start = !sca_has_contexts() && sca_call_must_fail() ? 0 : sca_map_shadow_stack(bytes);
    if (start != 0 && (flags & SET_TOKEN)) {
        *slot(start + bytes - sizeof(word)) = (start + bytes) | LONG_MODE;
    }
    return start != 0 ? (greg_t)start : -ENOMEM;
}

/* Returns false for a system call that is the kernel's to make. */
static bool make_system_call(greg_t *registers) {
    greg_t number = registers[REG_RAX], first = registers[REG_RDI];
    if (number == MAP_SHADOW_STACK) {
        registers[REG_RAX] = map_shadow_stack(registers[REG_RSI], registers[REG_RDX]);
    } else if (number == SYS_arch_prctl && first == ARCH_SHSTK_STATUS) {
        *(word *)registers[REG_RSI] = 1;
        registers[REG_RAX] = 0;
    } else if (number == SYS_arch_prctl && first == ARCH_SHSTK_ENABLE) {
        registers[REG_RAX] = 0;
    } else {
        if (number == SYS_munmap) {
            sca_forget_shadow_stacks(first, registers[REG_RSI]);
        }
        return false;
    }
    return true;
}

static void restore_ssp(word address) {
    const word *token = sca_shadow_slot(address);
    if (token == NULL || *token != ((address + sizeof(word)) | LONG_MODE)) {
        violate("rstorssp finds no restore token at its address");
    }
    *slot(address) = ssp | LONG_MODE | PREVIOUS;
    ssp = address;
}

static void save_previous_ssp(void) {
    word token = *slot(ssp), previous = token & ~(word)(LONG_MODE | PREVIOUS);
    if (!(token & PREVIOUS)) {
        violate("saveprevssp finds no token from rstorssp on the shadow stack");
    }
    *slot(previous - sizeof(word)) = previous | LONG_MODE;
    ssp += sizeof(word);
}

/* Returns false for an instruction that is the CPU's to carry out. */
static bool carry_out(greg_t *registers) {
    switch (under_way.mnemonic) {
    case SCA_RDSSP:
        *under_way.operand = (greg_t)ssp;
        return true;
    case SCA_INCSSP:
        ssp += (*under_way.operand & 0xff) * sizeof(word);
        return true;
    case SCA_RSTORSSP:
        restore_ssp(under_way.address);
        return true;
    case SCA_SAVEPREVSSP:
        save_previous_ssp();
        return true;
    case SCA_SYSCALL:
        return make_system_call(registers);
    default:
        return false;
    }
}

/* These are long, and run none of the subject's code. */
static bool is_skipped(word pc) {
    const word skipped[] = {(word)memset,       (word)memcpy,     (word)memmove,
                            (word)sca_allocate, (word)sca_free,   (word)sca_release_freed,
                            (word)sca_arrived,  (word)sca_record, (word)mmap64};
    for (size_t i = 0; i < SCA_COUNT(skipped); i++) {
        if (pc == skipped[i]) {
            return true;
        }
    }
    return false;
}

static void reach_instruction(ucontext_t *context) {
    under_way = sca_decode(sca_arch_pc(context), context->uc_mcontext.gregs);
    if (sca_stepping == SCA_STEPPING) {
        sca_observe_instruction(context);
    }
}

SCA_SIGNAL_HANDLER static void on_trap(int signal, siginfo_t *info, void *data) {
    sca_arch_enter_handler();
    ucontext_t *context = data;
    greg_t *registers = context->uc_mcontext.gregs;
    if (gettid() != getpid()) { /* Only the main thread has a shadow stack. */
        if (!sca_arch_excuse_trap(info, context)) {
            sca_on_crash(signal, info, context);
        }
        return;
    }
    if (sca_arch_pc(context) == (word)sca_end_of_skipped_call + 1) {
        registers[REG_RIP] = (greg_t)skipped_call_returns_to;
        under_way.mnemonic = SCA_RET;
    } else if (!sca_arch_disarm_step(info, context)) {
        sca_on_crash(signal, info, context);
    } else if (under_way.mnemonic == SCA_SYSCALL && sca_arch_pc(context) != under_way.next_pc) {
        /* The CPU does not trap between a system call and the next instruction. */
        under_way = sca_decode(under_way.next_pc, registers);
    }
    sca_keep_traps_unblocked(context);
    follow(sca_arch_pc(context), sca_arch_sp(context));
    for (reach_instruction(context); carry_out(registers); reach_instruction(context)) {
        registers[REG_RIP] = (greg_t)under_way.next_pc;
    }
    if (is_skipped(under_way.pc)) {
        skipped_call_returns_to = *(const word *)sca_arch_sp(context);
        *(word *)sca_arch_sp(context) = (word)sca_end_of_skipped_call;
    } else {
        sca_arch_arm_step(context);
    }
}

void sca_enforce(void (*then)(void)) {
    ssp = sca_map_shadow_stack(MAIN_STACK_BYTES) + MAIN_STACK_BYTES;
    sca_all_code_is_stepped = true;
    sca_handle(SIGTRAP, on_trap);
    /* glibc's setjmp and ucontext look for this bit in the thread's header. Then the trap flag. */
    __asm__ volatile(
        "orl $2, %%fs:0x48\n"
        "lea -128(%%rsp), %%rsp; pushfq; orl $0x100, (%%rsp); popfq; lea 128(%%rsp), %%rsp"
        :
        :
        : "memory", "cc");
    then();
    __builtin_trap();
}

void sca_violate(void) {
    __asm__ volatile("lea -128(%%rsp), %%rsp; lea 1f(%%rip), %%rax; push %%rax; ret\n"
                     "1: lea 128(%%rsp), %%rsp"
                     :
                     :
                     : "rax");
}
