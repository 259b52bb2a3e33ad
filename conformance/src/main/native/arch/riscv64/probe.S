/* The probes for RISC-V 64. probe.h says what each must do.
 *
 * sca_probe_switch's frame, from sp up:  token, s0-s11, fs0-fs11, ra
 * Fixed registers: gp, tp. */
#include "probe.h"

#include <sys/syscall.h>

#define FRAME_BYTES 208
#define FRAME_RETURN_ADDRESS 200
#define SNAPSHOT_BYTES 224

/* Applies \move or f\move to each callee-saved register and its place in a table at \base. */
.macro each_register move, base, table
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    \move s\n, (\table + 8 * \n)(\base)
    f\move fs\n, (\table + 8 * (12 + \n))(\base)
    .endr
.endm

.macro store_fixed base, offset
    sd gp, \offset(\base)
    sd tp, (\offset + 8)(\base)
.endm

/* Moves sp down to an aligned snapshot of the sp in t1, and leaves its address in a0. Then mends
 * gp, through which the linker may let the agent reach its globals. */
.macro snapshot bytes
    addi t2, t1, -\bytes
    andi sp, t2, -16
    sd t1, SCA_SNAPSHOT_SP(sp)
    sd a0, SCA_SNAPSHOT_ARGUMENT(sp)
    each_register sd, sp, SCA_SNAPSHOT_REGISTERS
    store_fixed sp, SCA_SNAPSHOT_FIXED
    lla gp, __global_pointer$
    mv a0, sp
.endm

.macro function name
    .globl \name
    .type \name, @function
    .p2align 2
\name:
    .cfi_startproc
.endm
.macro end name
    .cfi_endproc
    .size \name, . - \name
.endm

    .option norelax /* or the linker would load gp from gp */
    .text
function sca_probe_switch
    addi sp, sp, -FRAME_BYTES
    .cfi_def_cfa_offset FRAME_BYTES
    ld t1, SCA_CALL_TOKEN(a0)
    sd t1, 0(sp)
    each_register sd, sp, 8
    .cfi_rel_offset s0, 8
    sd ra, FRAME_RETURN_ADDRESS(sp)
    .cfi_rel_offset ra, FRAME_RETURN_ADDRESS
    mv s1, a0
    mv a1, sp
    call sca_departing
    mv t1, s1
    each_register ld, t1, SCA_CALL_REGISTERS
    ld a0, SCA_CALL_ARGUMENTS(t1)
    ld a1, (SCA_CALL_ARGUMENTS + 8)(t1)
    ld t1, SCA_CALL_FUNCTION(t1)
    jalr t1
    .globl sca_probe_arrival
sca_probe_arrival:
    mv t1, sp
    snapshot SNAPSHOT_BYTES
    .cfi_adjust_cfa_offset SNAPSHOT_BYTES
    call sca_arrived
    addi sp, sp, SNAPSHOT_BYTES
    .cfi_adjust_cfa_offset -SNAPSHOT_BYTES
    each_register ld, sp, 8
    ld ra, FRAME_RETURN_ADDRESS(sp)
    addi sp, sp, FRAME_BYTES
    .cfi_def_cfa_offset 0
    ret
end sca_probe_switch

function sca_probe_entry
    mv t1, sp
    .cfi_def_cfa t1, 0
    snapshot (SNAPSHOT_BYTES+16)
    sd s0, -16(t1)
    sd ra, -8(t1)
    mv s0, t1
    .cfi_def_cfa s0, 0
    .cfi_offset s0, -16
    .cfi_offset ra, -8
    call sca_entered
    mv t1, s0
    .cfi_def_cfa t1, 0
    ld s0, -16(t1)
    ld ra, -8(t1)
    mv sp, t1
    .cfi_def_cfa sp, 0
    .cfi_restore s0
    .cfi_restore ra
    ret
end sca_probe_entry

function sca_probe_fixed
    store_fixed a0, 0
    ret
end sca_probe_fixed

function sca_probe_futex
    li a7, SYS_futex
    ecall
    ret
end sca_probe_futex

    .section .note.GNU-stack, "", @progbits
