/* A legal switch that keeps no shadow stack, until a macro plants a fault:
 *
 *   UNPADDED_EXPORT   exports tiny_make, which has no landing pad
 *   CLAIM             the bits of the property note, if any
 *   NOTE_HEADER       the three words that begin that note
 *   PROPERTY_BYTES    the size of its property */
#ifndef NOTE_HEADER
#define NOTE_HEADER 4, 16, 5
#endif
#ifndef PROPERTY_BYTES
#define PROPERTY_BYTES 4
#endif

    .text
    .globl tiny_switch
    .type tiny_switch, @function
tiny_switch:
    endbr64
    .irp register, %rbp, %rbx, %r12, %r13, %r14, %r15
    push \register
    .endr
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    .irp register, %r15, %r14, %r13, %r12, %rbx, %rbp
    pop \register
    .endr
    ret

    .globl tiny_make
#ifndef UNPADDED_EXPORT
    .hidden tiny_make
#endif
    .type tiny_make, @function
tiny_make:
    and $-16, %rdi
    lea -56(%rdi), %rax
    mov %rdx, 24(%rax)
    mov %rsi, 32(%rax)
    movq $0, 40(%rax)
    mov tiny_start@GOTPCREL(%rip), %rcx
    mov %rcx, 48(%rax)
    ret

/* Exported and without a pad, but only ret comes here. */
    .globl tiny_start
    .type tiny_start, @function
tiny_start:
    mov %r12, %rdi
    call *%rbx
    ud2

#ifdef CLAIM
    .section .note.gnu.property, "a"
    .p2align 3
    .long NOTE_HEADER
    .asciz "GNU"
    .long 0xc0000002, PROPERTY_BYTES, CLAIM, 0
#endif

    .section .note.GNU-stack, "", @progbits
