/* The instructions of ../../pair.S for RISC-V 64. */
#define INTEGERS s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
#define FLOATS fs0, fs1, fs2, fs3, fs4, fs5, fs6, fs7, fs8, fs9, fs10, fs11
#define SLOTS 24
#define CALLER_AREA 0
#define LINK_REGISTER ra
.set too_small_a_step, 8

.macro move_sp bytes
    addi sp, sp, \bytes
.endm
.macro clear_four_bytes offset
    sw zero, \offset(sp)
.endm
.macro store_integer name
    sd \name, slot(sp)
.endm
.macro load_integer name
    ld \name, slot(sp)
.endm
.macro store_float name
    fsd \name, slot(sp)
.endm
.macro load_float name
    fld \name, slot(sp)
.endm
.macro breakpoint
    ebreak
.endm

.macro begin_switch
.endm

.macro store_link_and_control
    frrm t0
    sd t0, CONTROL(sp)
    sd ra, LINK(sp)
.endm
.macro load_link
    ld ra, LINK(sp)
.endm
.macro load_control
    ld t0, CONTROL(sp)
    fsrm t0
.endm

.macro store_sp
    sd sp, (a0)
.endm
.macro point_sp_at_record
    mv sp, a1
.endm
.macro load_sp
    ld sp, (a1)
.endm

.macro scramble
    .irp name, a0, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6
    li \name, -1
    .endr
    .irp name, a0, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11
    fmv.d.x f\name, t0
    .endr
    fsflagsi 0x1f
.endm

.macro end_switch
.ifc FAULT, thread_pointer_moved
    addi tp, tp, 16
.endif
.ifc FAULT, global_pointer_lost
    li gp, 0
.endif
    ret
.endm

.macro prepare
    sd a1, -16(a0)
    sd a2, -8(a0)
    addi a0, a0, -16 - frame
    lla t0, .Lstart
    sd t0, LINK(a0)
.ifnc FAULT, first_fp_control_unset
    frrm t0
    sd t0, CONTROL(a0)
.endif
    ret
.endm

.macro call_entry
.ifnc FAULT, junk_frame_link
    li s0, 0
.endif
    ld t0, (sp)
    ld a0, 8(sp)
    move_sp -BELOW_START
    jalr t0
    unimp
.endm
