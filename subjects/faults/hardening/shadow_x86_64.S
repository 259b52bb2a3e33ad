/* A legal switch that claims and keeps CET's shadow stack, until a macro plants a fault:
 *
 *   NO_SHADOW_SWITCH   stays on the old shadow stack
 *   NO_WAY_BACK        leaves no token on the old shadow stack
 *   LEAVE_BY_JUMP      leaves by jmp, so its return address stays on the shadow stack
 *   STALE_UNWIND_RULE  has a wrong unwind rule in the code that only a shadow stack reaches
 *
 * LEAVE_BY_JUMP is legal together with POPS_SHADOW.
 *
 * A frame, from sp up:  the shadow stack pointer or 0, r15-r12, rbx, rbp, return address */
.macro function name
    .globl \name
    .hidden \name
    .type \name, @function
\name:
.endm

    .text
function shadow_is_on
    xor %eax, %eax
    rdsspq %rax
    test %rax, %rax
    setnz %al
    ret

function shadow_switch
    xor %eax, %eax
    rdsspq %rax
    .irp register, %rbp, %rbx, %r12, %r13, %r14, %r15, %rax
    push \register
    .endr
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    .irp register, %rax, %r15, %r14, %r13, %r12, %rbx, %rbp
    pop \register
    .endr
    test %rax, %rax
    jz 1f
    .cfi_startproc
#ifdef STALE_UNWIND_RULE
    .cfi_adjust_cfa_offset -8
#endif
#ifndef NO_SHADOW_SWITCH
    rstorssp -8(%rax)
#ifdef NO_WAY_BACK
    mov $1, %eax
    incsspq %rax
#else
    saveprevssp
#endif
#endif
#ifdef POPS_SHADOW
    mov $1, %eax
    incsspq %rax
#endif
    .cfi_endproc
1:
#ifdef LEAVE_BY_JUMP
    pop %rax
    notrack jmp *%rax
#else
    ret
#endif

/* Only a call can put an address on a shadow stack, so this visits the new one to make that call. */
function shadow_make
    and $-16, %rdi
    lea -64(%rdi), %rax
    mov %rdx, 32(%rax)
    mov %rsi, 40(%rax)
    movq $0, 48(%rax)
    xor %edx, %edx
    rdsspq %rdx
    jrcxz 1f
    rstorssp (%rcx)
    saveprevssp
1:  call 2f
    mov %r12, %rdi
    call *%rbx
    ud2
2:  popq 56(%rax)
    rdsspq %rcx
    mov %rcx, (%rax)
    jrcxz 3f
    rstorssp -8(%rdx)
    saveprevssp
3:  ret

    .section .note.gnu.property, "a"
    .p2align 3
    .long 4, 16, 5
    .asciz "GNU"
    .long 0xc0000002, 4, 2, 0

    .section .note.GNU-stack, "", @progbits
