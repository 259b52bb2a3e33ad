/* The back end for little-endian 64-bit Power, ELFv2. arch/x86_64/switch.S explains the scheme.
 *
 * A suspended context, from its sp up:
 *
 *    0  back chain    48  VSCR       400  f14-f31
 *   24  r2, the TOC   64  v20-v31    544  the caller's linkage area, which has CR at 552
 *   32  FPSCR        256  r14-r31         and LR (where it continues) at 560
 *
 * r13 belongs to the thread, and is left alone. Neither function uses the TOC, so each has one
 * entry point. */

#if _CALL_ELF != 2 || !defined(__LITTLE_ENDIAN__)
#error "this back end is for little-endian ELFv2; choose the ucontext back end"
#endif

#define FRAME 544
#define LINKAGE_AREA 32
#define TOC_SLOT 24
#define FPSCR_SLOT 32
#define VSCR_SLOT 48
#define VECTOR_SLOT(n) (64 + 16 * (n - 20))
#define INTEGER_SLOT(n) (256 + 8 * (n - 14))
#define FLOAT_SLOT(n) (400 + 8 * (n - 14))
#define CR_SLOT (FRAME + 8)
#define LR_SLOT (FRAME + 16)

#define SCALARS 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
#define VECTORS 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

/* The registers' numbers in unwind rules. */
#define DWARF_F0 32
#define DWARF_LR 65
#define DWARF_CR0 68
#define DWARF_V0 77

  .abiversion 2
  .text

/* r3: to, r4: value, r5: from, r6: error. Returns {r3, r4}. */
  .globl swco_backend_switch
  .hidden swco_backend_switch
  .type swco_backend_switch, @function
  .p2align 4
swco_backend_switch:
  .cfi_startproc
  stdu %r1, -FRAME(%r1)
  .cfi_def_cfa_offset FRAME
  mflr %r0
  std %r0, LR_SLOT(%r1)
  .cfi_offset DWARF_LR, LR_SLOT - FRAME
  mfcr %r0
  stw %r0, CR_SLOT(%r1)
  .irp n, 2, 3, 4
  .cfi_offset DWARF_CR0 + \n, CR_SLOT - FRAME
  .endr
  std %r2, TOC_SLOT(%r1)
  .cfi_offset 2, TOC_SLOT - FRAME
  .irp n, SCALARS
  std %r\n, INTEGER_SLOT(\n)(%r1)
  .cfi_offset \n, INTEGER_SLOT(\n) - FRAME
  stfd %f\n, FLOAT_SLOT(\n)(%r1)
  .cfi_offset DWARF_F0 + \n, FLOAT_SLOT(\n) - FRAME
  .endr
  .irp n, VECTORS
  li %r0, VECTOR_SLOT(\n)
  stvx %v\n, %r1, %r0
  .cfi_offset DWARF_V0 + \n, VECTOR_SLOT(\n) - FRAME
  .endr
#ifndef SWCO_NO_FP_CONTROL
  mffs %f0
  stfd %f0, FPSCR_SLOT(%r1)
  mfvscr %v0
  li %r9, VSCR_SLOT
  stvx %v0, %r1, %r9
  ld %r7, FPSCR_SLOT(%r1)
  lwz %r8, VSCR_SLOT(%r1)
#endif
  ld %r3, 0(%r3)
  std %r1, 0(%r5)
  mr %r1, %r3
#ifndef SWCO_NO_FP_CONTROL
  /* A write to either register can stall the pipeline. */
  ld %r0, FPSCR_SLOT(%r1)
  xor %r7, %r7, %r0
  srdi %r0, %r7, 32 /* the decimal rounding mode */
  rldimi %r7, %r0, 8, 0 /* beside the low byte, which has the other control bits */
  cmpdi %r7, 0
  beq 1f
  lfd %f0, FPSCR_SLOT(%r1)
  mtfsf 0xff, %f0, 1, 0 /* flags too: one that the other side raised would trap if enabled */
1:
  lwz %r0, VSCR_SLOT(%r1)
  xor %r8, %r8, %r0
  andis. %r8, %r8, 1 /* NJ */
  beq 2f
  lvx %v0, %r1, %r9
  mtvscr %v0
2:
#endif
  ld %r0, LR_SLOT(%r1)
  mtlr %r0
  .cfi_restore DWARF_LR
  lwz %r0, CR_SLOT(%r1)
  .irp n, 2, 3, 4
  mtocrf 0x80 >> \n, %r0
  .cfi_restore DWARF_CR0 + \n
  .endr
  ld %r2, TOC_SLOT(%r1)
  .cfi_restore 2
  .irp n, SCALARS
  ld %r\n, INTEGER_SLOT(\n)(%r1)
  .cfi_restore \n
  lfd %f\n, FLOAT_SLOT(\n)(%r1)
  .cfi_restore DWARF_F0 + \n
  .endr
  .irp n, VECTORS
  li %r0, VECTOR_SLOT(\n)
  lvx %v\n, %r1, %r0
  .cfi_restore DWARF_V0 + \n
  .endr
  addi %r1, %r1, FRAME
  .cfi_def_cfa_offset 0
  mr %r3, %r4
  mr %r4, %r6
  blr
  .cfi_endproc
  .size swco_backend_switch, . - swco_backend_switch

/* r3: low, r4: size, r5: start, r6: arg, r7: finish. */
  .globl swco_backend_make
  .hidden swco_backend_make
  .type swco_backend_make, @function
  .p2align 4
swco_backend_make:
  .cfi_startproc
  add %r4, %r3, %r4
  clrrdi %r4, %r4, 4
  addi %r4, %r4, -LINKAGE_AREA
  addi %r3, %r4, -FRAME
  std %r4, 0(%r3)
  li %r0, 0
  std %r0, 0(%r4) /* ends the back chain */
  std %r0, CR_SLOT(%r3)
  std %r0, FPSCR_SLOT(%r3)
  std %r0, VSCR_SLOT + 8(%r3)
  lis %r0, 1 /* Linux starts a process with NJ set */
  std %r0, VSCR_SLOT(%r3)
  std %r2, TOC_SLOT(%r3)
  std %r5, INTEGER_SLOT(14)(%r3)
  std %r6, INTEGER_SLOT(15)(%r3)
  std %r7, INTEGER_SLOT(16)(%r3)
  mflr %r0
  .cfi_register DWARF_LR, 0
  bcl 20, 31, 1f /* the form that the return predictor ignores */
1:
  mflr %r4
  mtlr %r0
  .cfi_restore DWARF_LR
  addi %r4, %r4, .Lfirst_instruction - 1b
  std %r4, LR_SLOT(%r3)
  blr
  .cfi_endproc
  .size swco_backend_make, . - swco_backend_make

/* A function that is called through a pointer finds its TOC from its own address in r12. */
.macro call_through register
  mr %r12, \register
  mtctr %r12
  bctrl
  ld %r2, TOC_SLOT(%r1)
.endm

/* The outermost frame, which is a linkage area for its callee. r14: start, r15: arg, r16: finish. */
  .type swco_outermost, @function
swco_outermost:
  .cfi_startproc
  .cfi_def_cfa_offset LINKAGE_AREA
  .cfi_undefined DWARF_LR
  nop /* unwinders look up the byte before a return address */
.Lfirst_instruction:
  std %r2, TOC_SLOT(%r1)
  mr %r3, %r15
  call_through %r14
  call_through %r16
  trap
  .cfi_endproc
  .size swco_outermost, . - swco_outermost

  .section .note.GNU-stack, "", @progbits
