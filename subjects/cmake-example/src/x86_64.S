    .text
    .globl pair_switch, pair_start
    .type pair_switch, @function
pair_switch:
    .irp name, rbp, rbx, r15, r14, r13, r12
    push %\name
    .endr
    mov %rsp, (%rdi)
    mov (%rsi), %rsp
    .irp name, r12, r13, r14, r15, rbx, rbp
    pop %\name
    .endr
    ret

    .hidden pair_start
pair_start:
    mov %r13, %rdi
    call *%r12
    ud2

    .section .note.GNU-stack, "", @progbits
