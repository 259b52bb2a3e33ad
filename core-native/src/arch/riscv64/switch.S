/* The back end for RISC-V LP64D. arch/x86_64/switch.S explains the scheme.
 *
 * A suspended context, from its sp up:
 *
 *    0  s0-s11       192  frm
 *   96  fs0-fs11     200  ra (where it continues)
 *
 * gp and tp belong to the thread, and are left alone. */

#if __riscv_xlen != 64 || !defined(__riscv_float_abi_double)
#error "this back end is for the LP64D ABI; choose the ucontext back end"
#endif

#define FRAME 208
#define FLOAT_SLOTS 96
#define FRM_SLOT 192
#define RA_SLOT 200

.macro save store, load, register, offset
  \store \register, (\offset)(sp)
  .cfi_rel_offset \register, \offset
.endm

.macro restore store, load, register, offset
  \load \register, (\offset)(sp)
  .cfi_restore \register
.endm

.macro each_register action
  \action sd, ld, ra, RA_SLOT
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
  \action sd, ld, s\n, 8*\n
  \action fsd, fld, fs\n, FLOAT_SLOTS+8*\n
  .endr
.endm

  .text

/* a0: to, a1: value, a2: from, a3: error. Returns {a0, a1}. */
  .globl swco_backend_switch
  .hidden swco_backend_switch
  .type swco_backend_switch, @function
  .p2align 2
swco_backend_switch:
  .cfi_startproc
  addi sp, sp, -FRAME
  .cfi_adjust_cfa_offset FRAME
  each_register save
#ifndef SWCO_NO_FP_CONTROL
  frrm a4
  sd a4, FRM_SLOT(sp)
#endif
  sd sp, 0(a2)
  ld sp, 0(a0)
#ifndef SWCO_NO_FP_CONTROL
  ld a5, FRM_SLOT(sp)
  beq a4, a5, 1f /* a write to frm can stall the pipeline */
  fsrm a5
1:
#endif
  each_register restore
  addi sp, sp, FRAME
  .cfi_adjust_cfa_offset -FRAME
  mv a0, a1
  mv a1, a3
  ret
  .cfi_endproc
  .size swco_backend_switch, . - swco_backend_switch

/* a0: low, a1: size, a2: start, a3: arg, a4: finish. */
  .globl swco_backend_make
  .hidden swco_backend_make
  .type swco_backend_make, @function
  .p2align 2
swco_backend_make:
  .cfi_startproc
  add a0, a0, a1
  andi a0, a0, -16
  addi a0, a0, -FRAME
  sd zero, 0(a0) /* ends the frame chain */
  sd a2, 8(a0)
  sd a3, 16(a0)
  sd a4, 24(a0)
  sd zero, FRM_SLOT(a0)
  lla a5, .Lfirst_instruction
  sd a5, RA_SLOT(a0)
  ret
  .cfi_endproc
  .size swco_backend_make, . - swco_backend_make

/* The outermost frame. s1: start, s2: arg, s3: finish. */
  .type swco_outermost, @function
swco_outermost:
  .cfi_startproc
  .cfi_undefined ra
  nop /* unwinders look up the byte before a return address */
.Lfirst_instruction:
  mv a0, s2
  jalr s1
  jalr s3
  unimp
  .cfi_endproc
  .size swco_outermost, . - swco_outermost

  .section .note.GNU-stack, "", @progbits
