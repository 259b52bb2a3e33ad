/* The instructions of ../../pair.S for s390x. */
#define INTEGERS r6, r7, r8, r9, r10, r11, r12, r13
#define FLOATS f8, f9, f10, f11, f12, f13, f14, f15
#define SLOTS 16
#define CALLER_AREA 160
#define LINK_REGISTER %r14
.set too_small_a_step, 4

.macro move_sp bytes
    aghi %r15, \bytes
.endm
.macro clear_four_bytes offset
    lhi %r0, 0
    sty %r0, \offset(%r15)
.endm
.macro store_integer name
    stg %\name, slot(%r15)
.endm
.macro load_integer name
    lg %\name, slot(%r15)
.endm
.macro store_float name
    stdy %\name, slot(%r15)
.endm
.macro load_float name
    ldy %\name, slot(%r15)
.endm
.macro breakpoint
    .short 0
.endm

.macro begin_switch
.if ODD
    mvi 8(%r15), 0xff /* The save area in the caller's frame is the callee's. */
    mvc 9(151, %r15), 8(%r15)
.endif
.endm

.macro store_link_and_control
    stfpc CONTROL(%r15)
    stg %r14, LINK(%r15)
.endm
.macro load_link
    lg %r14, LINK(%r15)
.endm
.macro load_control
    lfpc CONTROL(%r15)
.endm

.macro store_sp
    stg %r15, 0(%r2)
.endm
.macro point_sp_at_record
    lgr %r15, %r3
.endm
.macro load_sp
    lg %r15, 0(%r3)
.endm

.macro scramble
    efpc %r0
    oilh %r0, 0xf8 /* the status flags */
    sfpc %r0
    .irp n, 0, 1, 2, 3, 4, 5
    lghi %r\n, -1
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    ldgr %f\n, %r0
    .endr
.endm

.macro end_switch
.ifc FAULT, thread_pointer_moved
    ear %r0, %a1
    ahi %r0, 16
    sar %a1, %r0
.endif
    br %r14
.endm

.macro prepare
    stmg %r3, %r4, -16(%r2)
    aghi %r2, -16 - frame
    larl %r1, .Lstart
    stg %r1, LINK(%r2)
.ifc FAULT, first_fp_control_unset
    mvhi CONTROL(%r2), 0x53 /* Most other junk would trap. */
.else
    stfpc CONTROL(%r2)
.endif
    br %r14
.endm

.macro call_entry
    lmg %r1, %r2, 0(%r15)
.ifnc FAULT, no_room_for_callee
    move_sp -BELOW_START
.endif
    basr %r14, %r1
    breakpoint
.endm
