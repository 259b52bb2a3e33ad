/* The contract between the portable agent and an architecture's probe.S and arch.c. */
#ifndef SCA_PROBE_H
#define SCA_PROBE_H

#define SCA_CALL_FUNCTION 0
#define SCA_CALL_ARGUMENTS 8
#define SCA_CALL_TOKEN 24
#define SCA_CALL_REGISTERS 32

#define SCA_SNAPSHOT_SP 0
#define SCA_SNAPSHOT_ARGUMENT 8
#define SCA_SNAPSHOT_FIXED 16
#define SCA_SNAPSHOT_REGISTERS 32

#ifndef __ASSEMBLER__
#include "arch.h"
#include "supervisor.h"

enum { SCA_FIXED_REGISTERS = 2, SCA_MARKER_WORDS = 4, SCA_MOST_SUCCESSORS = 8 };

struct sca_call {
    word function;
    word arguments[2];
    word token;
    word registers[SCA_REGISTERS]; /* in the order of the architecture's table in the harness */
    volatile word marker[SCA_MARKER_WORDS];
};

struct sca_snapshot {
    word sp;
    word argument;
    word fixed[SCA_FIXED_REGISTERS];
    word registers[SCA_REGISTERS];
};

/* Saves its caller's registers, leaves the token at sp, calls sca_departing, loads the registers
 * and calls the function. Back at sca_probe_arrival, it hands a snapshot to sca_arrived, which
 * returns only if sp and the stack are as they were. */
void sca_probe_switch(struct sca_call *call);
extern const char sca_probe_arrival[];
/* The entry function of every coroutine. Hands a snapshot to sca_entered on an aligned stack. */
void sca_probe_entry(void *argument);
void sca_probe_fixed(word fixed[SCA_FIXED_REGISTERS]);
/* futex(2), in code that the subject never runs. An error is a negative errno. */
long sca_probe_futex(void *address, int operation, unsigned value, const struct timespec *timeout);

void sca_departing(struct sca_call *call, word sp);
void sca_arrived(const struct sca_snapshot *snapshot);
void sca_entered(const struct sca_snapshot *snapshot);

/* Arranges a SIGTRAP after the interrupted instruction, or undoes what was arranged. */
void sca_arch_arm_step(ucontext_t *context);
void sca_arch_disarm_step(ucontext_t *context);
/* Whether the interrupted instruction may run with the sp that it has. */
bool sca_arch_sp_is_legal(const ucontext_t *context);
/* The register that holds the second argument of a system call. */
word *sca_arch_second_argument(ucontext_t *context);
/* Whether the interrupted instruction makes this system call. */
bool sca_arch_calls_kernel(const ucontext_t *context, word number);

/* What a function owes its caller, if the interrupted instruction is the function's first. */
struct sca_promise {
    word pc, sp;
    word integers[SCA_INTEGERS];
};
struct sca_promise sca_arch_promise(const ucontext_t *context);

/* For a CPU with no trap flag: patches `trap` over each address, until they are removed. */
void sca_place_breakpoints(const word *addresses, size_t count, const void *trap, size_t bytes);
void sca_remove_breakpoints(void);
#endif

#endif
