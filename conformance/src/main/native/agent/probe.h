/* The contract between the portable agent and an architecture's folder.
 *
 * arch.h gives, of a signal's context:
 *   sca_arch_registers, _pc, _sp   its integer registers by their places, and those two
 *   sca_arch_return_address        where a function returns to, at its first instruction
 *   SCA_RETURN_POPS                how far that return raises sp
 *   sca_arch_calls_kernel          whether the next instruction makes this system call
 *   SCA_SECOND_ARGUMENT            the place of that call's second argument
 *   SCA_CALLEE_JUST_POPPED         optional: whether a return has just popped an argument too
 *   SCA_SIGNAL_HANDLER, sca_arch_enter_handler   what a handler needs before other C code
 * of the unwind tables:
 *   SCA_FRAME_COLUMN               DWARF's number for the table's frame pointer, or -1
 *   SCA_CFA_ABOVE_SP               how far a function's CFA is above the sp of its call
 * and of the running thread:
 *   sca_arch_code_address          a saved return address, without any signature or mark
 *   sca_arch_read_frame            the next link and the return address of a frame in the chain
 *   sca_arch_control, _set_control floating-point control state, without status flags
 *   sca_arch_take_fixed            reads the fixed registers, and resets those that C code needs
 *
 * step.h gives:
 *   sca_arch_arm_step      arranges a signal after the next instruction; false if that fails
 *   sca_arch_disarm_step   undoes that; false if this signal comes from a trap in the subject
 *   sca_arch_excuse_trap   lets a thread that is not stepped go on; false if the trap is its own
 *   sca_arch_sp_is_legal   whether the next instruction may run with the sp that it has */
#ifndef SCA_PROBE_H
#define SCA_PROBE_H

#include "arch.h"
#include "supervisor.h"

enum { SCA_FIXED_REGISTERS = 3, SCA_MOST_SLOTS = 64, SCA_MARKER_WORDS = 4 };

/* The table gives it to every file that makes a call. A call is among a coroutine's live frames,
 * and must be small, or a library's path for short copies would never run. */
#ifndef SCA_SLOTS
#define SCA_SLOTS SCA_MOST_SLOTS
#endif

/* Each register has a 64-bit slot, in the order of the table. arch/probe_macros.inc has the
 * offsets. */
struct sca_call {
    word function;
    word arguments[2];
    word token;
    _Alignas(16) word registers[SCA_SLOTS];
    volatile word marker[SCA_MARKER_WORDS];
};

/* The words of an SCA_ARRIVED record. Only the slots that are in use are sent, and none at entry.
 */
struct sca_arrival {
    word entry, control, sp, argument, entry_offset;
    word fixed[SCA_FIXED_REGISTERS], thread_fixed[SCA_FIXED_REGISTERS];
    word registers[SCA_MOST_SLOTS];
};

/* Saves its caller's registers, leaves the token in its frame, calls sca_departing, loads the
 * registers and calls the function. Back at sca_probe_arrival, it stores the registers on an
 * aligned stack and calls sca_arrived, which returns only if sp and the stack are as they were. */
void sca_probe_switch(struct sca_call *call);
extern const char sca_probe_arrival[];

/* The entry function of every coroutine. It writes all that a callee may write in its caller's
 * frame, and calls sca_entered on an aligned stack. */
void sca_probe_entry(void *argument);

/* A system call, in code that the subject never runs. An error is a negative errno. */
long sca_probe_syscall(void *first, long second, long third, const void *fourth, long number);

/* probe.S has those three functions in that order. */
static inline bool sca_is_in_probe(uintptr_t pc) {
    return pc > (uintptr_t)sca_probe_switch && pc < (uintptr_t)sca_probe_syscall;
}

/* The call-backs: switching.c defines these for probe.S. `entry_offset` is how far the ABI's entry
 * register, if it has one, was from sca_probe_entry. */
void sca_departing(struct sca_call *call, uintptr_t sp);
void sca_arrived(const word *registers, uintptr_t sp);
void sca_entered(uintptr_t argument, uintptr_t sp, uintptr_t entry_offset);

/* Optional, for state that a caller may leave for its callees to save. The first leaves `value`
 * there, and returns false if this CPU has no such state. The second takes it back as compiled code
 * would. The third makes room for a new user, as a function that needs the state would. */
__attribute__((weak)) bool sca_arch_leave_unsaved(word actor, word value);
__attribute__((weak)) word sca_arch_take_back_unsaved(word actor);
__attribute__((weak)) void sca_arch_commit_unsaved(void);

#endif
