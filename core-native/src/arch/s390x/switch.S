/* The back end for s390x. arch/x86_64/switch.S explains the scheme.
 *
 * A suspended context, from its sp up:
 *
 *    0  back chain    16  f8-f15
 *    8  FPC           80  the caller's save area, which has r2 (the address of its result) at 96,
 *                         r6-r13 at 128, r14 (where it continues) at 192 and r15 at 200
 *
 * The access registers belong to the thread, and are left alone. */

#define FRAME 80
#define SAVE_AREA 160
#define FPC_SLOT 8
#define FPC_CONTROL 0xfc000077 /* the masks, and the decimal and binary rounding modes */
#define FLOAT_SLOT(n) (16 + 8 * (n - 8))
#define INTEGER_SLOT(n) (FRAME + 8 * n)
#define CFA (FRAME + SAVE_AREA)

#define INTEGERS 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define FLOATS 8, 9, 10, 11, 12, 13, 14, 15

  .text

/* r2: address of the result, r3: to, r4: value, r5: from, r6: error. */
  .globl swco_backend_switch
  .hidden swco_backend_switch
  .type swco_backend_switch, @function
  .p2align 4
swco_backend_switch:
  .cfi_startproc
  stmg %r2, %r15, INTEGER_SLOT(2) - FRAME(%r15)
  .irp n, INTEGERS
  .cfi_offset \n, INTEGER_SLOT(\n) - CFA
  .endr
  lgr %r1, %r15
  aghi %r15, -FRAME
  .cfi_def_cfa_offset CFA
  stg %r1, 0(%r15)
  .irp n, FLOATS
  std %f\n, FLOAT_SLOT(\n)(%r15)
  .cfi_offset %f\n, FLOAT_SLOT(\n) - CFA
  .endr
#ifndef SWCO_NO_FP_CONTROL
  efpc %r0
  st %r0, FPC_SLOT(%r15)
#endif
  lg %r3, 0(%r3)
  stg %r15, 0(%r5)
  lgr %r15, %r3
#ifndef SWCO_NO_FP_CONTROL
  x %r0, FPC_SLOT(%r15)
  nilf %r0, FPC_CONTROL
  jz 1f /* a write to the FPC can stall the pipeline */
  lfpc FPC_SLOT(%r15)
1:
#endif
  lg %r2, INTEGER_SLOT(2)(%r15)
  stg %r4, 0(%r2)
  st %r6, 8(%r2)
  .irp n, FLOATS
  ld %f\n, FLOAT_SLOT(\n)(%r15)
  .cfi_restore %f\n
  .endr
  lmg %r6, %r15, INTEGER_SLOT(6)(%r15)
  .cfi_def_cfa_offset SAVE_AREA
  .irp n, INTEGERS
  .cfi_restore \n
  .endr
  br %r14
  .cfi_endproc
  .size swco_backend_switch, . - swco_backend_switch

/* r2: low, r3: size, r4: start, r5: arg, r6: finish. */
  .globl swco_backend_make
  .hidden swco_backend_make
  .type swco_backend_make, @function
  .p2align 4
swco_backend_make:
  .cfi_startproc
  agr %r2, %r3
  nill %r2, 0xfff0
  aghi %r2, -CFA
  la %r1, FRAME(%r2)
  stg %r1, 0(%r2)
  stg %r1, INTEGER_SLOT(15)(%r2)
  lghi %r0, 0
  stg %r0, 0(%r1) /* ends the back chain */
  stg %r0, INTEGER_SLOT(11)(%r2) /* the frame pointer */
  st %r0, FPC_SLOT(%r2)
  la %r1, INTEGER_SLOT(3)(%r2) /* the first result, which nobody reads, falls on unused slots */
  stg %r1, INTEGER_SLOT(2)(%r2)
  stmg %r4, %r6, INTEGER_SLOT(7)(%r2)
  larl %r1, .Lfirst_instruction
  stg %r1, INTEGER_SLOT(14)(%r2)
  br %r14
  .cfi_endproc
  .size swco_backend_make, . - swco_backend_make

/* The outermost frame, which is a save area for its callee. r7: start, r8: arg, r9: finish. */
  .type swco_outermost, @function
swco_outermost:
  .cfi_startproc
  .cfi_def_cfa_offset 2 * SAVE_AREA
  .cfi_undefined 14
  nopr %r0 /* unwinders look up the byte before a return address */
.Lfirst_instruction:
  lgr %r2, %r8
  basr %r14, %r7
  basr %r14, %r9
  .short 0 /* an illegal instruction */
  .cfi_endproc
  .size swco_outermost, . - swco_outermost

  .section .note.GNU-stack, "", @progbits
