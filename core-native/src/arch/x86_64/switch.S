/* The back end for x86-64 System V. backend.h states what its functions do.
 *
 * A suspended context, from its sp up:
 *
 *    0  MXCSR       8  r15    24  r13    40  rbx    56  where it continues
 *    4  x87 control 16 r14    32  r12    48  rbp
 *
 * SWCO_NO_FP_CONTROL leaves the first word unused. include/swco/inline_x86_64.h makes the same frame.
 *
 * Nothing live is ever below rsp, so a signal may arrive at any instruction. Both sides of a switch
 * have this layout, so one set of unwind rules holds before and after rsp changes.
 *
 * The switch leaves by a jump, which pops no shadow stack, so with one it is entered by a jump. */

#include "../../../include/swco/thread_name.h"

#ifdef __CET__
#define LANDING_PAD endbr64
#else
#define LANDING_PAD
#endif

#define ALWAYS_LOADS_MXCSR 32 /* in struct swco_thread_record, which says why */
#define MXCSR_CONTROL 0xffc0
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
  LANDING_PAD
  save %rbp
  save %rbx
  save %r12
  save %r13
  save %r14
  save %r15
  lea -8(%rsp), %rsp
  .cfi_adjust_cfa_offset 8
#ifndef SWCO_NO_FP_CONTROL
  fnstcw 4(%rsp)
  movzwl 4(%rsp), %eax
  stmxcsr (%rsp)
  mov swco_thread@gottpoff(%rip), %r8
#endif
  mov (%rdi), %rdi /* before the store, or the CPU guesses that the two alias and waits */
#ifndef SWCO_NO_FP_CONTROL
  cmpb $0, %fs:ALWAYS_LOADS_MXCSR(%r8)
  je .Lcompare_mxcsr
#endif
  mov %rsp, (%rdx)
  mov %rdi, %rsp
#ifndef SWCO_NO_FP_CONTROL
.Lload_mxcsr:
  ldmxcsr (%rsp)
.Lmxcsr_loaded:
  cmp 4(%rsp), %ax /* cheaper than fldcw */
  jne .Lload_x87_control
  .cfi_remember_state
.Lfp_control_loaded:
#endif
  lea 8(%rsp), %rsp
  .cfi_adjust_cfa_offset -8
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
  notrack jmp *%rcx
#ifndef SWCO_NO_FP_CONTROL
.Lcompare_mxcsr:
  .cfi_restore_state
  mov (%rsp), %r8d /* before the store too */
  mov %rsp, (%rdx)
  mov %rdi, %rsp
  xor (%rsp), %r8d
  test $MXCSR_CONTROL, %r8d
  jz .Lmxcsr_loaded
  jmp .Lload_mxcsr
.Lload_x87_control:
  fnclex /* or a flag that the other side raised would trap once it is unmasked */
  fldcw 4(%rsp)
  jmp .Lfp_control_loaded
#endif
  .cfi_endproc
  .size swco_backend_switch, . - swco_backend_switch

/* As above, and r8: to_token, r9: from_token. */
  .globl swco_backend_shadow_switch
  .hidden swco_backend_shadow_switch
  .type swco_backend_shadow_switch, @function
swco_backend_shadow_switch:
  .cfi_startproc
  LANDING_PAD
  rdsspq %rax
  sub $8, %rax /* where saveprevssp leaves the token */
  mov %rax, (%r9)
  rstorssp (%r8)
  saveprevssp
  lea 1f(%rip), %rax
  push %rax
  .cfi_adjust_cfa_offset 8
  jmp swco_backend_switch
  .cfi_adjust_cfa_offset -8
  nop /* unwinders look up the byte before a return address */
1:
  ret
  .cfi_endproc
  .size swco_backend_shadow_switch, . - swco_backend_shadow_switch

  .globl swco_backend_has_shadow_stack
  .hidden swco_backend_has_shadow_stack
  .type swco_backend_has_shadow_stack, @function
swco_backend_has_shadow_stack:
  .cfi_startproc
  LANDING_PAD
  xor %eax, %eax
  rdsspq %rax /* does nothing if there is none */
  test %rax, %rax
  setnz %al
  ret
  .cfi_endproc
  .size swco_backend_has_shadow_stack, . - swco_backend_has_shadow_stack

/* rdi: low, rsi: size, rdx: start, rcx: arg, r8: finish. */
  .globl swco_backend_make
  .hidden swco_backend_make
  .type swco_backend_make, @function
  .p2align 4
swco_backend_make:
  .cfi_startproc
  LANDING_PAD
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

#ifdef __CET__
  .section .note.gnu.property, "a"
  .p2align 3
  .long 4, 16, 5 /* name size, data size, NT_GNU_PROPERTY_TYPE_0 */
  .asciz "GNU"
  .long 0xc0000002, 4, __CET__ & 3, 0 /* GNU_PROPERTY_X86_FEATURE_1_AND */
#endif

  .section .note.GNU-stack, "", @progbits
