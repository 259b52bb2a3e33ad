/* The bare pair for RISC-V 64.
 *
 * A frame, from sp up:  s0-s11, fs0-fs11, ra, frm
 * A first frame has the entry function and its argument above that. */
#include "fault.h"

#define FLOATS 96
#define LINK 192
#define CONTROL 200
.set frame, 208
.ifc FAULT, frame_not_multiple_of_16
    .set frame, 216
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

.macro each move, instruction, prefix, first_slot
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    .set slot, \first_slot + 8 * \n
    \move \instruction, \prefix\n
    .endr
.endm

.macro store instruction, name
    \instruction \name, (slot - store_lag)(sp)
.ifc FAULT \name, register_halved REGISTER
    sw zero, (slot + 4)(sp)
.endif
.endm

.macro load instruction, name
.ifnc FAULT \name, register_dropped REGISTER
    \instruction \name, (slot - load_lead)(sp)
.endif
.endm

.macro function name
    .type \name, @function
    .p2align 2
\name:
.endm

    .text
    .globl pair_switch
function pair_switch
.ifc FAULT, caller_frame_written
    sd a0, (sp)
.endif
    addi sp, sp, store_lag - frame
    each store, sd, s, 0
    each store, fsd, fs, FLOATS
    addi sp, sp, -store_lag
    frrm t0
    sd ra, LINK(sp)
    sd t0, CONTROL(sp)
    sd sp, (a0)
.ifc FAULT, sp_in_record
    mv sp, a1
.endif
    ld sp, (a1)
    ld ra, LINK(sp)
    ld t0, CONTROL(sp)
.ifnc FAULT, fp_control_shared
    fsrm t0
.endif
.ifc FAULT, one_instruction_window
    addi sp, sp, 16
    addi sp, sp, -16
.endif
    addi sp, sp, load_lead
    each load, ld, s, 0
.ifnc FAULT, floats_not_kept
    each load, fld, fs, FLOATS
.endif
.ifc FAULT, loads_out_of_order
    ld s2, 8(sp)
    ld s1, 16(sp)
.endif
    addi sp, sp, frame - load_lead
.ifc FAULT, thread_pointer_moved
    addi tp, tp, 16
.endif
.ifc FAULT, global_pointer_lost
    li gp, 0
.endif
.if ODD
    .irp name, a0, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6
    li \name, -1
    .endr
    .irp name, a0, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11
    fmv.d.x f\name, t0
    .endr
    fsflagsi 0x1f
.endif
.ifc FAULT, sp_comes_back_low
    lla t0, pair_start
    beq t0, ra, 1f
    addi sp, sp, -8
1:
.endif
    ret
    .size pair_switch, . - pair_switch

    .globl pair_prepare
function pair_prepare
    sd a1, -16(a0)
    sd a2, -8(a0)
    addi a0, a0, -16 - frame
    lla t0, pair_start
    sd t0, LINK(a0)
.ifnc FAULT, first_fp_control_unset
    frrm t0
    sd t0, CONTROL(a0)
.endif
    ret
    .size pair_prepare, . - pair_prepare

function pair_start
    .cfi_startproc
.ifc FAULT, junk_return_address
    .cfi_def_cfa_offset 48
    .cfi_offset ra, -8
.else
    .cfi_undefined ra
.endif
.ifnc FAULT, junk_frame_link
    li s0, 0
.endif
    ld t0, (sp)
    ld a0, 8(sp)
    addi sp, sp, -16
    jalr t0
    unimp
    .cfi_endproc
    .size pair_start, . - pair_start

    .section .note.GNU-stack, "", @progbits
