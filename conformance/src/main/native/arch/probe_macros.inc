/* What every probe.S shares. The table gives the lists of registers, SCA_SLOTS and SCA_CALLER_AREA.
 *
 * A frame, from sp up:  the callee's area, the token, padding, a slot for each register, 16 spare */

/* Offsets in struct sca_call. */
#define CALL_FUNCTION 0
#define CALL_ARGUMENTS 8
#define CALL_TOKEN 24
#define CALL_REGISTERS 32

#define TOKEN SCA_CALLER_AREA
#define SLOTS (TOKEN + 16)
#define SPARE (SLOTS + (SCA_SLOTS + 1) / 2 * 16)
#define FRAME (SPARE + 16)

.macro each_of action, base, bytes, names:vararg
    .irp name, \names
    \action \name, \base
    .set slot, slot + \bytes
    .endr
.endm

/* Applies move_integer, move_float and so on to each register. `slot` is its offset from \base. */
.macro each move, base, first
    .set slot, \first
    each_of \move\()_integer, \base, 8, SCA_INTEGERS
#ifdef SCA_FLOATS
    each_of \move\()_float, \base, 8, SCA_FLOATS
#endif
#ifdef SCA_VECTORS
    each_of \move\()_vector, \base, 16, SCA_VECTORS
#endif
#ifdef SCA_CONDITIONS
    each_of \move\()_condition, \base, 8, SCA_CONDITIONS
#endif
.endm

/* Tells unwinders where the caller's integer registers are. */
.macro describe_saved
    .set slot, SLOTS
    .irp name, SCA_INTEGERS
    .cfi_rel_offset \name, slot
    .set slot, slot + 8
    .endr
.endm

.macro function name
    .globl \name
    .type \name, %function
    .p2align 2
\name:
    .cfi_startproc
.endm

.macro end name
    .cfi_endproc
    .size \name, . - \name
.endm

    .section .note.GNU-stack, "", %progbits
    .text
