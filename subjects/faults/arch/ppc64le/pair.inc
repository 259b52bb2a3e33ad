/* The instructions of ../../pair.S for ppc64le. */
#define INTEGERS r14, r15, r16, r17, r18, r19, r20, r21, r22, r23, r24, r25, r26, \
    r27, r28, r29, r30, r31
#define FLOATS f14, f15, f16, f17, f18, f19, f20, f21, f22, f23, f24, f25, f26, \
    f27, f28, f29, f30, f31
#define VECTORS v20, v21, v22, v23, v24, v25, v26, v27, v28, v29, v30, v31
#define CONDITIONS cr2, cr3, cr4
#define SLOTS 63
#define CALLER_AREA 32
#define LINK_REGISTER lr
.set red_zone, 288
.set too_small_a_step, 8

    .abiversion 2

.macro move_sp bytes
    addi %r1, %r1, \bytes
.endm
.macro clear_four_bytes offset
    li %r0, 0
    stw %r0, \offset(%r1)
.endm
.macro store_integer name
    std %\name, slot(%r1)
.endm
.macro load_integer name
    ld %\name, slot(%r1)
.endm
.macro store_float name
    stfd %\name, slot(%r1)
.endm
.macro load_float name
    lfd %\name, slot(%r1)
.endm
.macro store_vector name
    li %r0, slot
    stvx %\name, %r1, %r0
.endm
.macro load_vector name
    li %r0, slot
    lvx %\name, %r1, %r0
.endm
.set field_cr2, 0x20
.set field_cr3, 0x10
.set field_cr4, 0x08
.macro store_condition name
    mfcr %r0
    std %r0, slot(%r1)
.endm
.macro load_condition name
    ld %r0, slot(%r1)
    mtcrf field_\name, %r0
.endm
.macro breakpoint
    trap
.endm

.macro begin_switch
.if ODD
    std %r3, 8(%r1) /* The words for cr and lr in the caller's frame are the callee's. */
    std %r3, 16(%r1)
.endif
.endm

/* FPSCR, then VSCR. */
.macro store_control base
    mffs %f0
    mfvsrd %r0, %vs0
    stw %r0, CONTROL(\base)
    mfvscr %v0
    vsldoi %v0, %v0, %v0, 8
    mfvsrd %r0, %vs32
    stw %r0, CONTROL + 4(\base)
.endm
.macro store_link_and_control
    store_control %r1
    mflr %r0
    std %r0, LINK(%r1)
.endm
.macro load_link
    ld %r0, LINK(%r1)
    mtlr %r0
.endm
.macro load_control
    lfd %f0, CONTROL(%r1)
    mtfsf 3, %f0
.ifnc FAULT, vscr_shared
    lwz %r0, CONTROL + 4(%r1)
    mtvsrd %vs32, %r0
    vsldoi %v0, %v0, %v0, 8
    mtvscr %v0
.endif
.endm

.macro store_sp
    std %r1, 0(%r3)
.endm
.macro point_sp_at_record
    mr %r1, %r4
.endm
.macro load_sp
    ld %r1, 0(%r4)
.endm

.macro scramble
    .irp n, 0, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
    li %r\n, -1
    .endr
    mtctr %r0
    mtcrf 0xc7, %r0
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19
    vspltisb %v\n, -1
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13
    xxlor %vs\n, %vs32, %vs32
    .endr
    /* A call keeps only the half of these that is a floating-point register. */
    .irp n, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    xxpermdi %vs\n, %vs\n, %vs32, 0
    .endr
    mtfsb1 6 /* the inexact flag */
.endm

.macro end_switch
.ifc FAULT, thread_pointer_moved
    addi %r13, %r13, 16
.endif
    blr
.endm

.macro prepare
    std %r4, -16(%r3)
    std %r5, -8(%r3)
    addi %r3, %r3, -16 - frame
    mflr %r0
    bcl 20, 31, 1f
1:  mflr %r4
    mtlr %r0
    addi %r4, %r4, .Lstart - 1b
    std %r4, LINK(%r3)
.ifnc FAULT, first_fp_control_unset
    store_control %r3
.endif
    blr
.endm

.macro call_entry
    ld %r12, 0(%r1)
    ld %r3, 8(%r1)
.ifc FAULT, no_room_for_callee
    move_sp 16
.else
    move_sp -BELOW_START
.ifnc FAULT, junk_frame_link
    li %r0, 0
    std %r0, 0(%r1)
.else
    std %r14, 0(%r1)
.endif
.endif
    mtctr %r12
.ifc FAULT, entry_register_unset
    mr %r12, %r14
.endif
    bctrl
    trap
.endm
