/* The probes for AArch64. probe.h says what each must do.
 *
 * sca_probe_switch's frame, from sp up:  token, x19-x29, d8-d15, x30, padding
 * Fixed register: the thread pointer. */
#include "probe.h"

#include <sys/syscall.h>

#define FRAME_BYTES 176
#define FRAME_LINK_REGISTER 160
#define SNAPSHOT_BYTES 192

/* Applies \move to each callee-saved register and its place in a table at \base. */
.macro each_register move, base, table
    .set offset, \table
    .irp register, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, \
                   d8, d9, d10, d11, d12, d13, d14, d15
    \move \register, [\base, #offset]
    .set offset, offset + 8
    .endr
.endm

.macro store_fixed base, offset
    mrs x10, tpidr_el0
    stp x10, xzr, [\base, #\offset]
.endm

/* Moves sp down to an aligned snapshot of the sp in x9, and leaves its address in x0. */
.macro snapshot bytes
    sub x10, x9, #\bytes
    and sp, x10, #-16
    stp x9, x0, [sp, #SCA_SNAPSHOT_SP]
    each_register str, sp, SCA_SNAPSHOT_REGISTERS
    store_fixed sp, SCA_SNAPSHOT_FIXED
    mov x0, sp
.endm

.macro function name
    .globl \name
    .type \name, %function
    .p2align 2
\name:
    .cfi_startproc
    hint #34 /* bti c */
.endm
.macro end name
    .cfi_endproc
    .size \name, . - \name
.endm

    .text
function sca_probe_switch
    sub sp, sp, #FRAME_BYTES
    .cfi_def_cfa_offset FRAME_BYTES
    ldr x9, [x0, #SCA_CALL_TOKEN]
    str x9, [sp]
    each_register str, sp, 8
    .cfi_rel_offset x29, 88
    stp x30, xzr, [sp, #FRAME_LINK_REGISTER]
    .cfi_rel_offset x30, FRAME_LINK_REGISTER
    mov x19, x0
    mov x1, sp
    bl sca_departing
    mov x9, x19
    each_register ldr, x9, SCA_CALL_REGISTERS
    ldp x0, x1, [x9, #SCA_CALL_ARGUMENTS]
    ldr x9, [x9, #SCA_CALL_FUNCTION]
    blr x9
    .globl sca_probe_arrival
sca_probe_arrival:
    mov x9, sp
    snapshot SNAPSHOT_BYTES
    .cfi_adjust_cfa_offset SNAPSHOT_BYTES
    bl sca_arrived
    add sp, sp, #SNAPSHOT_BYTES
    .cfi_adjust_cfa_offset -SNAPSHOT_BYTES
    each_register ldr, sp, 8
    ldr x30, [sp, #FRAME_LINK_REGISTER]
    add sp, sp, #FRAME_BYTES
    .cfi_def_cfa_offset 0
    ret
end sca_probe_switch

function sca_probe_entry
    mov x9, sp
    .cfi_def_cfa x9, 0
    snapshot (SNAPSHOT_BYTES+16)
    stp x29, x30, [x9, #-16]
    sub x29, x9, #16
    .cfi_def_cfa x29, 16
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    bl sca_entered
    add x9, x29, #16
    ldp x29, x30, [x29]
    mov sp, x9
    .cfi_def_cfa sp, 0
    .cfi_restore x29
    .cfi_restore x30
    ret
end sca_probe_entry

function sca_probe_fixed
    store_fixed x0, 0
    ret
end sca_probe_fixed

function sca_probe_futex
    mov x8, #SYS_futex
    svc #0
    ret
end sca_probe_futex

    .section .note.GNU-stack, "", %progbits
