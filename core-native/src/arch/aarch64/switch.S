/* The back end for AAPCS64. arch/x86_64/switch.S explains the scheme.
 *
 * A suspended context, from its sp up:
 *
 *    0  x29, x30 (where it continues)    96  d8-d15
 *   16  x19-x28                         160  FPCR, padding
 *
 * The switch leaves by ret, because under BTI a br may not land after a call. With return-address
 * signing, the stored x30 is signed against the sp above the frame. Both features use hints, which
 * older CPUs ignore. */

#define FRAME 176
#define FPCR_SLOT 160

#ifdef __ARM_FEATURE_BTI_DEFAULT
#define NOTE_BTI 1
#else
#define NOTE_BTI 0
#endif
#ifdef __ARM_FEATURE_PAC_DEFAULT
#define NOTE_PAC 2
#else
#define NOTE_PAC 0
#endif

.macro save first, second, offset
  stp \first, \second, [sp, #\offset]
  .cfi_rel_offset \first, \offset
  .cfi_rel_offset \second, \offset + 8
.endm

.macro restore first, second, offset
  ldp \first, \second, [sp, #\offset]
  .cfi_restore \first
  .cfi_restore \second
.endm

.macro each_pair action
  \action x29, x30, 0
  \action x19, x20, 16
  \action x21, x22, 32
  \action x23, x24, 48
  \action x25, x26, 64
  \action x27, x28, 80
  \action d8, d9, 96
  \action d10, d11, 112
  \action d12, d13, 128
  \action d14, d15, 144
.endm

  .text

/* x0: to, x1: value, x2: from, w3: error. Returns {x0, w1}. */
  .globl swco_backend_switch
  .hidden swco_backend_switch
  .type swco_backend_switch, %function
  .p2align 4
swco_backend_switch:
  .cfi_startproc
#if NOTE_PAC
  hint #25 /* paciasp, which is a landing pad too */
  .cfi_negate_ra_state
#elif NOTE_BTI
  hint #34 /* bti c */
#endif
  sub sp, sp, #FRAME
  .cfi_adjust_cfa_offset FRAME
  each_pair save
#ifndef SWCO_NO_FP_CONTROL
  mrs x9, fpcr
  str x9, [sp, #FPCR_SLOT]
#endif
  mov x10, sp
  str x10, [x2]
  ldr x10, [x0]
  mov sp, x10
#ifndef SWCO_NO_FP_CONTROL
  ldr x10, [sp, #FPCR_SLOT]
  cmp x9, x10
  b.eq 1f /* a write to FPCR can stall the pipeline */
  msr fpcr, x10
1:
#endif
  each_pair restore
  add sp, sp, #FRAME
  .cfi_adjust_cfa_offset -FRAME
  mov x0, x1
  mov w1, w3
#if NOTE_PAC
  hint #29 /* autiasp */
  .cfi_negate_ra_state
#endif
  ret
  .cfi_endproc
  .size swco_backend_switch, . - swco_backend_switch

/* x0: low, x1: size, x2: start, x3: arg, x4: finish. */
  .globl swco_backend_make
  .hidden swco_backend_make
  .type swco_backend_make, %function
  .p2align 4
swco_backend_make:
  .cfi_startproc
#if NOTE_BTI
  hint #34 /* bti c */
#endif
  add x16, x0, x1
  and x16, x16, #-16
  sub x0, x16, #FRAME
  adr x17, .Lfirst_instruction
#if NOTE_PAC
  hint #8 /* pacia1716: signs x17 against x16 */
#endif
  stp xzr, x17, [x0] /* the zero ends the frame chain */
  stp x2, x3, [x0, #16]
  str x4, [x0, #32]
  str xzr, [x0, #FPCR_SLOT]
  ret
  .cfi_endproc
  .size swco_backend_make, . - swco_backend_make

/* The outermost frame. x19: start, x20: arg, x21: finish. */
  .type swco_outermost, %function
swco_outermost:
  .cfi_startproc
  .cfi_undefined x30
  nop /* unwinders look up the byte before a return address */
.Lfirst_instruction:
  mov x0, x20
  blr x19
  blr x21
  brk #0
  .cfi_endproc
  .size swco_outermost, . - swco_outermost

#if NOTE_BTI || NOTE_PAC
  .section .note.gnu.property, "a"
  .p2align 3
  .word 4, 16, 5 /* name size, data size, NT_GNU_PROPERTY_TYPE_0 */
  .asciz "GNU"
  .word 0xc0000000, 4, NOTE_BTI | NOTE_PAC, 0 /* GNU_PROPERTY_AARCH64_FEATURE_1_AND */
#endif

  .section .note.GNU-stack, "", %progbits
