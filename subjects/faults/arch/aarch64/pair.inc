/* The instructions of ../../pair.S for AArch64. */
#define INTEGERS x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29
#define FLOATS d8, d9, d10, d11, d12, d13, d14, d15
#define SLOTS 19
#define CALLER_AREA 0
#define LINK_REGISTER x30
#define ROUNDING_AND_FLUSHING 0x1c00000
#define TPIDR2_EL0 s3_3_c13_c0_5
.set too_small_a_step, 8

.macro move_sp bytes
    add sp, sp, #\bytes
.endm
.macro clear_four_bytes offset
    str wzr, [sp, #\offset]
.endm
.irp kind, integer, float
.macro store_\kind name
    str \name, [sp, #slot]
.endm
.macro load_\kind name
    ldr \name, [sp, #slot]
.endm
.endr
.macro breakpoint
    brk #0
.endm

/* SME's instructions are numbers, for assemblers that do not know them. */
.macro commit_lazy_save
    adrp x9, has_sme
    ldrb w9, [x9, :lo12:has_sme]
    cbz w9, 3f
    mrs x10, TPIDR2_EL0
    cbz x10, 3f
    ldr x9, [x10]
    ldrh w10, [x10, #8]
    mov w12, #0
    b 2f
1:  .inst 0xe1200120 /* str za[w12, 0], [x9] */
    .inst 0x04295829 /* addsvl x9, x9, #1 */
    add w12, w12, #1
.ifc FAULT, lazy_save_cut_short
    mov w10, #1
.endif
2:  cmp w12, w10
    b.lo 1b
    msr TPIDR2_EL0, xzr
    .inst 0xd503447f /* smstop za */
3:
.endm

    .lcomm has_sme, 1
    .section .init_array, "aw"
    .p2align 3
    .quad detect_sme

    .text
    .p2align 2
detect_sme:
    stp x29, x30, [sp, #-16]!
    mov x0, #26 /* AT_HWCAP2 */
    bl getauxval
    ubfx x0, x0, #23, #1
    adrp x9, has_sme
    strb w0, [x9, :lo12:has_sme]
    ldp x29, x30, [sp], #16
    ret

.macro begin_switch
.ifnc FAULT, lazy_save_left_pending
    commit_lazy_save
.endif
.endm

.macro store_link_and_control
    mrs x9, fpcr
    stp x9, x30, [sp, #CONTROL]
.endm
.macro load_link
    ldr x30, [sp, #LINK]
.endm
.macro load_control
    ldr x9, [sp, #CONTROL]
.if ODD
    mrs x10, fpcr
    bic x10, x10, #ROUNDING_AND_FLUSHING
    and x9, x9, #ROUNDING_AND_FLUSHING
    orr x9, x9, x10
.endif
    msr fpcr, x9
.endm

.macro store_sp
    mov x9, sp
    str x9, [x0]
.endm
.macro point_sp_at_record
    mov sp, x1
.endm
.macro load_sp
    ldr x9, [x1]
    mov sp, x9
.endm

.macro fill_vector n
    dup v\n\().2d, x9
.endm
.macro fill_upper_half n
    mov v\n\().d[1], x9
.endm
.macro scramble
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18
    mov x\n, #-1
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    fill_vector \n
    .endr
    .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    fill_upper_half \n
    .endr
    mov x9, #0x1f
    msr fpsr, x9
.endm

.macro end_switch
.ifc FAULT, thread_pointer_moved
    mrs x9, tpidr_el0
    add x9, x9, #16
    msr tpidr_el0, x9
.endif
    ret
.endm

.macro prepare
    stp x1, x2, [x0, #-16]
    sub x0, x0, #16 + frame
    adr x9, .Lstart
    str x9, [x0, #LINK]
.ifnc FAULT, first_fp_control_unset
    mrs x9, fpcr
    str x9, [x0, #CONTROL]
.endif
    ret
.endm

.macro call_entry
.ifnc FAULT, junk_frame_link
    mov x29, #0
.endif
    ldp x9, x0, [sp]
    move_sp -BELOW_START
    blr x9
    brk #0
.endm
