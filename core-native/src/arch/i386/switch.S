/* The back end for i386 System V. arch/x86_64/switch.S explains the scheme.
 *
 * A suspended context, from its sp up:
 *
 *    0  MXCSR          8  edi    16  ebx    24  where it continues
 *    4  x87 control   12  esi    20  ebp    28  address of its result, which the callee pops
 *
 * Reading MXCSR takes a CPU with SSE. There is no CET note, as on x86-64. */

#define FRAME 24
#define RESULT_SLOT 28
#define OUTERMOST_FRAME 16
#define DEFAULT_MXCSR 0x1f80
#define MXCSR_CONTROL 0xffc0
#define DEFAULT_X87_CONTROL 0x037f

.macro save register
  push \register
  .cfi_adjust_cfa_offset 4
  .cfi_rel_offset \register, 0
.endm

.macro restore register
  pop \register
  .cfi_adjust_cfa_offset -4
  .cfi_restore \register
.endm

  .text

/* On the stack: address of the result, to, value, from, error. Returns that address in eax. */
  .globl swco_backend_switch
  .hidden swco_backend_switch
  .type swco_backend_switch, @function
  .p2align 4
swco_backend_switch:
  .cfi_startproc
  save %ebp
  save %ebx
  save %esi
  save %edi
  sub $8, %esp
  .cfi_adjust_cfa_offset 8
#ifndef SWCO_NO_FP_CONTROL
  stmxcsr (%esp)
  fnstcw 4(%esp)
  mov (%esp), %ecx
  movzwl 4(%esp), %edx
#endif
  mov RESULT_SLOT + 4(%esp), %eax
  mov RESULT_SLOT + 8(%esp), %esi
  mov RESULT_SLOT + 12(%esp), %ebx
  mov RESULT_SLOT + 16(%esp), %edi
  mov (%eax), %eax
  mov %esp, (%ebx)
  mov %eax, %esp
#ifndef SWCO_NO_FP_CONTROL
  xor (%esp), %ecx
  test $MXCSR_CONTROL, %ecx
  jz 1f /* loading other status flags is slow */
  ldmxcsr (%esp)
1:
  cmp 4(%esp), %dx
  je 2f
  fnclex /* or a flag that the other side raised would trap once it is unmasked */
  fldcw 4(%esp)
2:
#endif
  mov RESULT_SLOT(%esp), %eax
  mov %esi, (%eax)
  mov %edi, 4(%eax)
  add $8, %esp
  .cfi_adjust_cfa_offset -8
  restore %edi
  restore %esi
  restore %ebx
  restore %ebp
  ret $4
  .cfi_endproc
  .size swco_backend_switch, . - swco_backend_switch

/* On the stack: low, size, start, arg, finish. */
  .globl swco_backend_make
  .hidden swco_backend_make
  .type swco_backend_make, @function
  .p2align 4
swco_backend_make:
  .cfi_startproc
  mov 4(%esp), %eax
  add 8(%esp), %eax
  and $-16, %eax
  lea -8(%eax), %ecx /* the first result, which nobody reads, falls in the outermost frame */
  sub $OUTERMOST_FRAME + RESULT_SLOT + 4, %eax
  mov %ecx, RESULT_SLOT(%eax)
  movl $DEFAULT_MXCSR, (%eax)
  movl $DEFAULT_X87_CONTROL, 4(%eax)
  mov 12(%esp), %ecx
  mov %ecx, 8(%eax)
  mov 16(%esp), %ecx
  mov %ecx, 16(%eax)
  mov 20(%esp), %ecx
  mov %ecx, 12(%eax)
  movl $0, 20(%eax) /* ends the frame chain */
  call 1f
  .cfi_adjust_cfa_offset 4
1:
  pop %ecx
  .cfi_adjust_cfa_offset -4
  add $.Lfirst_instruction - 1b, %ecx
  mov %ecx, FRAME(%eax)
  ret
  .cfi_endproc
  .size swco_backend_make, . - swco_backend_make

/* The outermost frame, which holds its callee's argument. edi: start, ebx: arg, esi: finish. */
  .type swco_outermost, @function
swco_outermost:
  .cfi_startproc
  .cfi_undefined %eip
  nop /* unwinders look up the byte before a return address */
.Lfirst_instruction:
  mov %ebx, (%esp)
  call *%edi
  call *%esi
  ud2
  .cfi_endproc
  .size swco_outermost, . - swco_outermost

  .section .note.GNU-stack, "", @progbits
