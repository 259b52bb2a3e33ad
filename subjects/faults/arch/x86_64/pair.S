/* The bare pair for x86-64.
 *
 * A frame, from sp up:  rbx rbp r12-r15, MXCSR and the x87 control word, padding, return address
 * A first frame has the entry function and its argument above that. */
#include "fault.h"

#define CONTROL 48
.set padding, 0
/* The padding puts the registers beyond the red zone, where the same order of steps is a fault. */
.irp name, stored_before_lowering, loaded_after_raising, one_instruction_window
.ifc FAULT, \name
    .set padding, 128
.endif
.endr
.set frame, 56 + padding

/* How far sp is above the frame while registers are stored, and while they are loaded. */
.set store_lag, ODD * frame
.set load_lead, ODD * frame
.ifc FAULT, stored_before_lowering
    .set store_lag, frame
.endif
.ifc FAULT, loaded_after_raising
    .set load_lead, frame
.endif

.macro each_register move
    .set slot, 0
    .irp name, rbx, rbp, r12, r13, r14, r15
    \move \name
    .set slot, slot + 8
    .endr
.endm

.macro store name
    mov %\name, slot - store_lag(%rsp)
.ifc FAULT \name, register_halved REGISTER
    movl $0, slot + 4(%rsp)
.endif
.endm

.macro load name
.ifnc FAULT \name, register_dropped REGISTER
    mov slot - load_lead(%rsp), %\name
.endif
.endm

    .text
    .globl pair_switch
    .type pair_switch, @function
pair_switch:
.ifc FAULT, caller_frame_written
    mov %rdi, 8(%rsp) /* the home area of Windows */
.endif
    sub $frame - store_lag, %rsp
    each_register store
    sub $store_lag, %rsp
    stmxcsr CONTROL(%rsp)
    fnstcw CONTROL + 4(%rsp)
    mov %rsp, (%rdi)
.ifc FAULT, sp_in_record
    mov %rsi, %rsp
    pop %rsp
.else
    mov (%rsi), %rsp
.endif
.ifc FAULT, one_instruction_window
    add $frame, %rsp
    sub $frame, %rsp
.endif
.ifnc FAULT, fp_control_shared
    ldmxcsr CONTROL(%rsp)
.endif
.ifnc FAULT, x87_control_shared
    fldcw CONTROL + 4(%rsp)
.endif
    add $load_lead, %rsp
    each_register load
    add $frame - load_lead, %rsp
.ifc FAULT, loads_out_of_order
    xchg %r12, %r13
.endif
.ifc FAULT, direction_flag_set
    std
.endif
.if ODD
    .irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    mov $-1, %\name
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    pcmpeqd %xmm\n, %xmm\n
    .endr
    stmxcsr -8(%rsp)
    orl $0x3f, -8(%rsp) /* the status flags */
    ldmxcsr -8(%rsp)
.endif
.ifc FAULT, sp_comes_back_low
    lea pair_start(%rip), %rax
    cmp %rax, (%rsp)
    je 1f
    push (%rsp)
1:
.endif
    ret
    .size pair_switch, . - pair_switch

    .globl pair_prepare
    .type pair_prepare, @function
pair_prepare:
    mov %rdx, -8(%rdi)
    mov %rsi, -16(%rdi)
    lea pair_start(%rip), %rax
    mov %rax, -24(%rdi)
    lea -24 - frame(%rdi), %rax
.ifc FAULT, first_fp_control_unset
    movq $0, CONTROL(%rax)
.else
    stmxcsr CONTROL(%rax)
    fnstcw CONTROL + 4(%rax)
.endif
    ret
    .size pair_prepare, . - pair_prepare

    .type pair_start, @function
pair_start:
    .cfi_startproc
.ifc FAULT, junk_return_address
    .cfi_def_cfa_offset 48
.else
    .cfi_undefined %rip
.endif
.ifnc FAULT, junk_frame_link
    xor %ebp, %ebp
.endif
    mov (%rsp), %rax
    mov 8(%rsp), %rdi
.ifc FAULT, entered_by_return
    push %rax
    ret
.endif
    sub $16, %rsp
    call *%rax
    ud2
    .cfi_endproc
    .size pair_start, . - pair_start

    .section .note.GNU-stack, "", @progbits
