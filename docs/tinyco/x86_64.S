/* A suspended context, from sp up: MXCSR and x87 control word, r15-r12, rbx, rbp, return address. */
    .text
    .globl tinyco_make
tinyco_make:
    lea (%rsi,%rdx), %rax
    and $-16, %rax
    sub $64, %rax
    stmxcsr (%rax)
    fnstcw 4(%rax)
    mov %r8, 32(%rax)
    mov %rcx, 40(%rax)
    movq $0, 48(%rax)
    lea start(%rip), %rcx
    mov %rcx, 56(%rax)
    mov %rax, (%rdi)
    ret

    .globl tinyco_switch
tinyco_switch:
    .irp register, rbp, rbx, r12, r13, r14, r15, rax
    push %\register
    .endr
    stmxcsr (%rsp)
    fnstcw 4(%rsp)
    mov %rsp, (%rdi)
    mov (%rsi), %rsp
    ldmxcsr (%rsp)
    fldcw 4(%rsp)
    .irp register, rax, r15, r14, r13, r12, rbx, rbp
    pop %\register
    .endr
    ret

start:
    mov %r12, %rdi
    call *%rbx
    ud2

    .section .note.GNU-stack, "", @progbits
