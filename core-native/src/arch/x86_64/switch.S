/* The back end for x86-64 System V. backend.h states what the two functions do.
 *
 * A suspended context, from its sp up:
 *
 *    0  MXCSR       8  r15    24  r13    40  rbx    56  where it continues
 *    4  x87 control 16 r14    32  r12    48  rbp
 *
 * SWCO_NO_FP_CONTROL leaves out the first word.
 *
 * Nothing live is ever below rsp, so a signal may arrive at any instruction. Both sides of a switch
 * have this layout, so one set of unwind rules holds before and after rsp changes.
 *
 * There is no CET note: the switch keeps no shadow stack and jumps to an unmarked address. Without
 * the note, the linker turns CET off for the program. */

#define DEFAULT_MXCSR 0x1f80
#define DEFAULT_X87_CONTROL 0x037f

.macro save register
  push \register
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset \register, 0
.endm

.macro restore register
  pop \register
  .cfi_adjust_cfa_offset -8
  .cfi_restore \register
.endm

  .text

/* rdi: to, rsi: value, rdx: from, ecx: error. Returns {rax, edx}. */
  .globl swco_backend_switch
  .hidden swco_backend_switch
  .type swco_backend_switch, @function
  .p2align 6
swco_backend_switch:
  .cfi_startproc
  save %rbp
  save %rbx
  save %r12
  save %r13
  save %r14
  save %r15
#ifndef SWCO_NO_FP_CONTROL
  lea -8(%rsp), %rsp
  .cfi_adjust_cfa_offset 8
  fnstcw 4(%rsp)
  movzwl 4(%rsp), %eax
  stmxcsr (%rsp)
#endif
  mov (%rdi), %rdi /* before the store, or the CPU guesses that the two alias and waits */
  mov %rsp, (%rdx)
  mov %rdi, %rsp
#ifndef SWCO_NO_FP_CONTROL
  ldmxcsr (%rsp)
  cmp 4(%rsp), %ax /* cheaper than fldcw; for MXCSR, the load is the cheaper */
  jne .Lload_x87_control
  .cfi_remember_state
.Lfp_control_loaded:
  lea 8(%rsp), %rsp
  .cfi_adjust_cfa_offset -8
#endif
  restore %r15
  restore %r14
  restore %r13
  restore %r12
  restore %rbx
  restore %rbp
  mov %rsi, %rax
  mov %ecx, %edx
  /* A ret would be predicted to go to the side that just left, and so miss every time. */
  pop %rcx
  .cfi_adjust_cfa_offset -8
  .cfi_register %rip, %rcx
  jmp *%rcx
#ifndef SWCO_NO_FP_CONTROL
.Lload_x87_control:
  .cfi_restore_state
  fldcw 4(%rsp)
  jmp .Lfp_control_loaded
#endif
  .cfi_endproc
  .size swco_backend_switch, . - swco_backend_switch

/* rdi: low, rsi: size, rdx: start, rcx: arg, r8: finish. */
  .globl swco_backend_make
  .hidden swco_backend_make
  .type swco_backend_make, @function
  .p2align 4
swco_backend_make:
  .cfi_startproc
  lea -64(%rdi, %rsi), %rax
  and $-16, %rax
  movl $DEFAULT_MXCSR, (%rax)
  movl $DEFAULT_X87_CONTROL, 4(%rax)
  mov %r8, 24(%rax)
  mov %rcx, 32(%rax)
  mov %rdx, 40(%rax)
  movq $0, 48(%rax) /* ends the frame chain */
  lea .Lfirst_instruction(%rip), %rcx
  mov %rcx, 56(%rax)
#ifdef SWCO_NO_FP_CONTROL
  add $8, %rax
#endif
  ret
  .cfi_endproc
  .size swco_backend_make, . - swco_backend_make

/* The outermost frame. rbx: start, r12: arg, r13: finish. */
  .type swco_outermost, @function
swco_outermost:
  .cfi_startproc
  .cfi_undefined %rip
  nop /* unwinders look up the byte before a return address */
.Lfirst_instruction:
  mov %r12, %rdi
  call *%rbx
  call *%r13
  ud2
  .cfi_endproc
  .size swco_outermost, . - swco_outermost

  .section .note.GNU-stack, "", @progbits
