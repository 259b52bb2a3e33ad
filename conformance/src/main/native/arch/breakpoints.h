/* Single-stepping for CPUs with no trap flag: traps are patched over whatever may run next. Before
 * it includes this, a step.h defines sca_trap, an instruction that raises SIGTRAP or SIGILL. */
#ifndef SCA_BREAKPOINTS_H
#define SCA_BREAKPOINTS_H

#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <stddef.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A step.h defines this first if the signal's pc is past the trap. */
#ifndef SCA_UNDO_TRAP
#define SCA_UNDO_TRAP(info, context) (void)(context)
#endif

/* Where one instruction can lead; 0 for nowhere. The lowest bit of an address marks Thumb code. */
struct sca_decoded {
    uintptr_t next, target;
    bool reserves, stores_if_reserved;
};

static inline struct sca_decoded sca_arch_decode(uintptr_t pc, const ucontext_t *context);

enum { MOST_TRAPS = 8, LONGEST_RESERVATION = 16, REMEMBERED_PAGES = 64 };

static struct placed_trap {
    uintptr_t address;
    size_t bytes;
    uint32_t original;
} placed[MOST_TRAPS];
static size_t placed_count;
/* Counts placings and removals, so it is odd while there may be a trap. */
static volatile unsigned patchings;

/* Fails where there is no code; the jump there then faults by itself. */
static inline bool make_writable(uintptr_t address) {
    static uintptr_t writable[REMEMBERED_PAGES], page_size;
    page_size = page_size != 0 ? page_size : getauxval(AT_PAGESZ);
    uintptr_t page = address & ~(page_size - 1);
    uintptr_t *known = &writable[page / page_size % REMEMBERED_PAGES];
    if (*known != page &&
        syscall(SYS_mprotect, page, page_size, PROT_READ | PROT_WRITE | PROT_EXEC) == 0) {
        *known = page;
    }
    return page != 0 && *known == page;
}

/* In one store, so that no other thread runs half of it. */
static inline void patch(const struct placed_trap *trap, uint32_t code) {
    if (trap->bytes == 2) {
        *(volatile uint16_t *)trap->address = (uint16_t)code;
    } else {
        *(volatile uint32_t *)trap->address = code;
    }
    __builtin___clear_cache((char *)trap->address, (char *)trap->address + trap->bytes);
}

/* A decoder may give the instruction after a return, which is the first of the next function. It
 * must get no trap if other threads enter that function meanwhile. */
__attribute__((weak)) bool sca_begins_waiting_code(uintptr_t address);
static inline void plan_trap(uintptr_t marked) {
    uintptr_t address = marked & ~(uintptr_t)1;
    bool others_run = sca_begins_waiting_code != NULL && sca_begins_waiting_code(address);
    if (address != 0 && !others_run && placed_count < MOST_TRAPS && make_writable(address)) {
        struct placed_trap *trap = &placed[placed_count++];
        trap->address = address;
        trap->bytes = marked & 1 ? 2 : sizeof sca_trap;
        trap->original = trap->bytes == 2 ? *(const uint16_t *)address : *(const uint32_t *)address;
    }
}

/* A trap between a reserving load and its store would make the store fail for ever, so the traps go
 * wherever the sequence can be left. Returns false if no store follows. */
static inline bool plan_traps_after_reservation(uintptr_t start, const ucontext_t *context) {
    struct sca_decoded each = {.next = start};
    for (int i = 0; i < LONGEST_RESERVATION && each.next != 0 && !each.stores_if_reserved; i++) {
        each = sca_arch_decode(each.next, context);
    }
    uintptr_t end = each.next;
    for (uintptr_t pc = start; each.stores_if_reserved && pc != end;) {
        struct sca_decoded inside = sca_arch_decode(pc, context);
        plan_trap(inside.target < start || inside.target > end ? inside.target : 0);
        pc = inside.next;
    }
    plan_trap(each.stores_if_reserved ? end : 0);
    return each.stores_if_reserved;
}

/* A thread that slept on a futex would leave a trap just after the system call, where its waker may
 * have to pass. So it waits here, and the call then returns at once. */
static inline void await_futex(const ucontext_t *context) {
    enum { WORD = -1, OPERATION, EXPECTED, TIMEOUT };
    const uintptr_t *arguments = &sca_arch_registers(context)[SCA_SECOND_ARGUMENT];
    int operation = (int)arguments[OPERATION] & FUTEX_CMD_MASK;
    if (sca_arch_calls_kernel(context, SYS_futex) && arguments[TIMEOUT] == 0 &&
        (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET)) {
        while (*(const volatile uint32_t *)arguments[WORD] == (uint32_t)arguments[EXPECTED]) {
            sched_yield();
        }
    }
}

static inline bool sca_place_traps(uintptr_t pc, const ucontext_t *context) {
    await_futex(context);
    struct sca_decoded first = sca_arch_decode(pc, context);
    if (!first.reserves || !plan_traps_after_reservation(pc, context)) {
        plan_trap(first.next);
        plan_trap(first.target);
    }
    bool can_patch = placed_count > 0 || make_writable(pc);
    patchings |= 1;
    for (const struct placed_trap *trap = placed; trap < placed + placed_count; trap++) {
        patch(trap, sca_trap);
    }
    return can_patch;
}

/* Returns whether one of them was at `pc`. */
static inline bool sca_remove_traps(uintptr_t pc) {
    bool found = false;
    while (placed_count > 0) {
        const struct placed_trap *trap = &placed[--placed_count];
        patch(trap, trap->original);
        found |= trap->address == pc;
    }
    patchings += patchings % 2;
    return found;
}

/* Another thread tries its instruction again, until that also fails with no trap in place. */
static inline bool sca_arch_excuse_trap(const siginfo_t *info, ucontext_t *context) {
    static _Thread_local unsigned at_last_try;
    unsigned now = patchings;
    if (info->si_code <= 0 || (now % 2 == 0 && now == at_last_try)) {
        return false;
    }
    at_last_try = now;
    SCA_UNDO_TRAP(info, context);
    return true;
}

/* A field of an instruction, moved so that its lowest bit lands on bit `to`. */
static inline uintptr_t field(uint32_t instruction, unsigned high, unsigned low, unsigned to) {
    return (uintptr_t)(instruction >> low & ((2U << (high - low)) - 1)) << to;
}

/* The same for a field whose highest bit is a sign. */
static inline uintptr_t signed_field(uint32_t instruction, unsigned high, unsigned low,
                                     unsigned to) {
    return field(instruction, high, low, to) -
           (field(instruction, high, high, to + high - low) << 1);
}

static inline bool matches(uint32_t instruction, uint32_t mask, uint32_t pattern) {
    return (instruction & mask) == pattern;
}

#endif
