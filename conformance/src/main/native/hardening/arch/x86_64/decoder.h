/* Tells apart the x86-64 instructions that touch a shadow stack. */
#ifndef SCA_DECODER_H
#define SCA_DECODER_H

#include "supervisor.h"

#include <ucontext.h>

enum sca_mnemonic {
    SCA_OTHER,
    SCA_CALL,
    SCA_RET,
    SCA_SYSCALL,
    SCA_RDSSP,
    SCA_INCSSP,
    SCA_RSTORSSP,
    SCA_SAVEPREVSSP
};

/* The last three fields are set for the instructions that the emulation carries out itself. */
struct sca_instruction {
    enum sca_mnemonic mnemonic;
    word pc, next_pc;
    greg_t *operand;
    word address;
};

struct sca_instruction sca_decode(word pc, greg_t *registers);

#endif
