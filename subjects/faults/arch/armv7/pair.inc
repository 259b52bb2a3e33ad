/* The instructions of ../../pair.S for 32-bit Arm. The pair is Arm code among Thumb callers, and
 * with ODD it is Thumb code among Arm callers. */
#define INTEGERS r4, r5, r6, r7, r8, r9, r10, r11
#define FLOATS d8, d9, d10, d11, d12, d13, d14, d15
#define SLOTS 16
#define CALLER_AREA 0
#define LINK_REGISTER lr
#define SET_TLS 0xf0005
.set too_small_a_step, 2

    .syntax unified
    .cfi_sections .debug_frame
.if ODD
    .thumb
.else
    .arm
.endif

.macro move_sp bytes
    add sp, sp, #\bytes
.endm
.macro clear_four_bytes offset
    mov r3, #0
    str r3, [sp, #\offset]
.endm
.macro store_integer name
    str \name, [sp, #slot]
.endm
.macro load_integer name
    ldr \name, [sp, #slot]
.endm
.macro store_float name
    vstr \name, [sp, #slot]
.endm
.macro load_float name
    vldr \name, [sp, #slot]
.endm
.macro breakpoint
    bkpt #1
.endm

.macro begin_switch
.endm

.macro store_link_and_control
    vmrs r3, fpscr
    str r3, [sp, #CONTROL]
    str lr, [sp, #LINK]
.endm
.macro load_link
    ldr lr, [sp, #LINK]
.endm
.macro load_control
    ldr r3, [sp, #CONTROL]
    vmsr fpscr, r3
.endm

.macro store_sp
    str sp, [r0]
.endm
.macro point_sp_at_record
    mov sp, r1
.endm
.macro load_sp
    ldr sp, [r1]
.endm

.macro scramble
    vmrs r3, fpscr
    orr r3, r3, #0x1f /* the status flags */
    vmsr fpscr, r3
    .irp name, r0, r1, r2, r3, r12
    mov \name, #-1
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    vmov d\n, r0, r0
    .endr
.endm

.macro end_switch
.ifc FAULT, thread_pointer_moved
    mrc p15, 0, r0, c13, c0, 3
    add r0, r0, #16
    mov r3, r7
    ldr r7, =SET_TLS
    svc #0
    mov r7, r3
.endif
    bx lr
.endm

.macro prepare
    str r1, [r0, #-16]
    str r2, [r0, #-12]
    sub r0, r0, #16 + frame
    adr r3, .Lstart
    orr r3, r3, #ODD
    str r3, [r0, #LINK]
.ifnc FAULT, first_fp_control_unset
    vmrs r3, fpscr
    str r3, [r0, #CONTROL]
.endif
    bx lr
.endm

/* Without .cantunwind, Arm's tables lead from this frame to itself. */
.macro call_entry
    .fnstart
.ifnc FAULT, junk_return_address
    .cantunwind
.endif
    ldr r3, [sp]
    ldr r0, [sp, #4]
    move_sp -BELOW_START
.ifc FAULT, thumb_bit_lost
    bic r3, r3, #1
.endif
    blx r3
    udf #0
    .fnend
.endm
