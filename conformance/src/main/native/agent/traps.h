/* The SIGTRAP that drives single-stepping: whether it is on, and keeping it unblocked. */
#ifndef SCA_TRAPS_H
#define SCA_TRAPS_H

#include "probe.h"

enum sca_stepping { SCA_NOT_STEPPING, SCA_STEPPING, SCA_STEPPING_PAUSED };
extern volatile enum sca_stepping sca_stepping;

/* Other threads are not stepped, though they may run the same code meanwhile. */
extern volatile long sca_stepped_thread;

/* Set by a protection with a trap handler of its own, which then calls sca_observe_instruction. */
extern bool sca_all_code_is_stepped;

/* Raises the first trap. Its handler (stepper.c) arranges the next. */
void sca_trap_now(void);
/* The agent's malloc and mmap are not the subject's code, so they are not stepped through. */
bool sca_pause_stepping(void);
void sca_resume_stepping(bool paused);

/* A library may block signals around its switch. The stepper's own must still get through. */
void sca_unblock_traps(void);
void sca_keep_traps_unblocked(ucontext_t *context);
bool sca_blocks_signals(const ucontext_t *context);

#endif
