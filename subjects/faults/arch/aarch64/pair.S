/* The bare pair for AArch64.
 *
 * A frame, from sp up:  x19-x29, d8-d15, x30, FPCR, padding
 * A first frame has the entry function and its argument above that. */
#include "fault.h"

#define LINK 152
#define CONTROL 160
.set frame, 176
.ifc FAULT, frame_not_multiple_of_16
    .set frame, 168
.endif

/* How far sp is above the frame while registers are stored, and while they are loaded. */
.set store_lag, 0
.set load_lead, 0
.ifc FAULT, stored_before_lowering
    .set store_lag, frame
.endif
.ifc FAULT, loaded_after_raising
    .set load_lead, frame
.endif

.macro each_integer move
    .set slot, 0
    .irp name, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29
    \move \name
    .set slot, slot + 8
    .endr
.endm

.macro each_float move
    .irp name, d8, d9, d10, d11, d12, d13, d14, d15
    \move \name
    .set slot, slot + 8
    .endr
.endm

.macro store name
    str \name, [sp, #slot - store_lag]
.ifc FAULT \name, register_halved REGISTER
    str wzr, [sp, #slot + 4]
.endif
.endm

.macro load name
.ifnc FAULT \name, register_dropped REGISTER
    ldr \name, [sp, #slot - load_lead]
.endif
.endm

.macro function name
    .type \name, %function
    .p2align 2
\name:
    hint #34 /* bti c */
.endm

    .text
    .globl pair_switch
function pair_switch
.ifc FAULT, caller_frame_written
    str x0, [sp]
.endif
    sub sp, sp, #frame - store_lag
    each_integer store
    each_float store
    sub sp, sp, #store_lag
    mrs x9, fpcr
    stp x30, x9, [sp, #LINK]
    mov x9, sp
    str x9, [x0]
.ifc FAULT, sp_in_record
    mov sp, x1
.endif
    ldr x9, [x1]
    mov sp, x9
    ldp x30, x9, [sp, #LINK]
.ifnc FAULT, fp_control_shared
    msr fpcr, x9
.endif
.ifc FAULT, one_instruction_window
    add sp, sp, #16
    sub sp, sp, #16
.endif
    add sp, sp, #load_lead
    each_integer load
.ifnc FAULT, floats_not_kept
    each_float load
.endif
.ifc FAULT, loads_out_of_order
    ldp x20, x19, [sp]
.endif
    add sp, sp, #frame - load_lead
.ifc FAULT, thread_pointer_moved
    mrs x9, tpidr_el0
    add x9, x9, #16
    msr tpidr_el0, x9
.endif
.if ODD
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18
    mov x\n, #-1
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    dup v\n\().2d, x9
    .endr
    .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    mov v\n\().d[1], x9
    .endr
    mov x9, #0x1f
    msr fpsr, x9
.endif
.ifc FAULT, sp_comes_back_low
    adr x9, pair_start
    cmp x9, x30
    b.eq 1f
    sub sp, sp, #8
1:
.endif
    ret
    .size pair_switch, . - pair_switch

    .globl pair_prepare
function pair_prepare
    stp x1, x2, [x0, #-16]
    sub x0, x0, #16 + frame
    adr x9, pair_start
    str x9, [x0, #LINK]
.ifnc FAULT, first_fp_control_unset
    mrs x9, fpcr
    str x9, [x0, #CONTROL]
.endif
    ret
    .size pair_prepare, . - pair_prepare

function pair_start
    .cfi_startproc
.ifc FAULT, junk_return_address
    .cfi_def_cfa_offset 48
    .cfi_offset x30, -8
.else
    .cfi_undefined x30
.endif
.ifnc FAULT, junk_frame_link
    mov x29, #0
.endif
    ldp x9, x0, [sp]
    sub sp, sp, #16
    blr x9
    brk #0
    .cfi_endproc
    .size pair_start, . - pair_start

    .section .note.GNU-stack, "", %progbits
