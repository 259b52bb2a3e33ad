/* The back end for AAPCS64. arch/x86_64/switch.S explains the scheme.
 *
 * A suspended context, from its sp up:
 *
 *    0  x29, x30 (where it continues)    96  d8-d15
 *   16  x19-x28                         160  FPCR, and 0 unless include/swco/inline_aarch64.h made the frame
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
#ifdef __ARM_FEATURE_GCS_DEFAULT
#define NOTE_GCS 4
#else
#define NOTE_GCS 0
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
  adrp x9, swco_has_sme
  ldrb w9, [x9, :lo12:swco_has_sme]
  cbnz w9, .Lcommit_lazy_save
  .cfi_remember_state
.Lcommitted:
#ifndef SWCO_NO_FP_CONTROL
  mrs x9, fpcr
#endif
  stp x9, xzr, [sp, #FPCR_SLOT]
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

/* A caller may have left SME's ZA for us to save. It finds TPIDR2_EL0 zero, and loads ZA again. */
.Lcommit_lazy_save:
  .cfi_restore_state
  mrs x9, s3_3_c13_c0_5 /* tpidr2_el0 */
  cbz x9, .Lcommitted
  ldr x10, [x9]
  ldrh w11, [x9, #8]
  cbz x10, 3f
  mov w12, #0
2:
  cmp w12, w11
  b.hs 3f
  .inst 0xe1200140 /* str za[w12, 0], [x10] */
  .inst 0x042a582a /* addsvl x10, x10, #1 */
  add w12, w12, #1
  b 2b
3:
  msr s3_3_c13_c0_5, xzr
  .inst 0xd503447f /* smstop za */
  b .Lcommitted
  .cfi_endproc
  .size swco_backend_switch, . - swco_backend_switch

/* As above, and x4: to_token, x5: from_token. Only a call can put an address on a guarded control
 * stack, so this moves to the target's and there makes the call that the switch's ret will match. */
  .globl swco_backend_shadow_switch
  .hidden swco_backend_shadow_switch
  .type swco_backend_shadow_switch, %function
swco_backend_shadow_switch:
  .cfi_startproc
  hint #25 /* paciasp */
  .cfi_negate_ra_state
  stp x29, x30, [sp, #-16]!
  .cfi_adjust_cfa_offset 16
  .cfi_rel_offset x29, 0
  .cfi_rel_offset x30, 8
  mov x29, sp
  sys 3, c7, c7, 2, x4 /* gcsss1 */
  sysl x4, 3, c7, c7, 3 /* gcsss2 */
  str x4, [x5]
  ldr x9, [x0]
  ldr x9, [x9] /* the saved x29, which is 0 only in a context that has not run */
  cbz x9, .Lcall_for_first_instruction
  bl swco_backend_switch
.Lshadow_switched:
  ldp x29, x30, [sp], #16
  .cfi_remember_state
  .cfi_adjust_cfa_offset -16
  .cfi_restore x29
  .cfi_restore x30
  hint #29 /* autiasp */
  .cfi_negate_ra_state
  ret
.Lswitch_to_first_instruction:
  .cfi_restore_state
  adr x30, .Lshadow_switched
  b swco_backend_switch
  .cfi_endproc
  .size swco_backend_shadow_switch, . - swco_backend_shadow_switch

  .globl swco_backend_has_shadow_stack
  .hidden swco_backend_has_shadow_stack
  .type swco_backend_has_shadow_stack, %function
swco_backend_has_shadow_stack:
  .cfi_startproc
  hint #34 /* bti c */
  mov x16, #1
  hint #40 /* chkfeat x16, which clears the bit if there is one */
  eor x0, x16, #1
  ret
  .cfi_endproc
  .size swco_backend_has_shadow_stack, . - swco_backend_has_shadow_stack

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
  stp xzr, xzr, [x0, #FPCR_SLOT]
  ret
  .cfi_endproc
  .size swco_backend_make, . - swco_backend_make

/* The outermost frame. x19: start, x20: arg, x21: finish. */
  .type swco_outermost, %function
swco_outermost:
  .cfi_startproc
  .cfi_undefined x30
.Lcall_for_first_instruction:
  bl .Lswitch_to_first_instruction
.Lfirst_instruction:
  mov x0, x20
  blr x19
  blr x21
  brk #0
  .cfi_endproc
  .size swco_outermost, . - swco_outermost

/* Runs before the program's own constructors. */
  .type swco_detect_sme, %function
swco_detect_sme:
  .cfi_startproc
  hint #34 /* bti c */
  str x30, [sp, #-16]!
  .cfi_adjust_cfa_offset 16
  .cfi_rel_offset x30, 0
  mov x0, #26 /* AT_HWCAP2 */
  bl getauxval
  ubfx x0, x0, #23, #1 /* HWCAP2_SME */
  adrp x9, swco_has_sme
  strb w0, [x9, :lo12:swco_has_sme]
  ldr x30, [sp], #16
  .cfi_adjust_cfa_offset -16
  .cfi_restore x30
  ret
  .cfi_endproc
  .size swco_detect_sme, . - swco_detect_sme

  .section .init_array.00101, "aw", %init_array
  .p2align 3
  .quad swco_detect_sme

  .local swco_has_sme
  .comm swco_has_sme, 1

#if NOTE_BTI || NOTE_PAC || NOTE_GCS
  .section .note.gnu.property, "a"
  .p2align 3
  .word 4, 16, 5 /* name size, data size, NT_GNU_PROPERTY_TYPE_0 */
  .asciz "GNU"
  .word 0xc0000000, 4, NOTE_BTI | NOTE_PAC | NOTE_GCS, 0 /* GNU_PROPERTY_AARCH64_FEATURE_1_AND */
#endif

  .section .note.GNU-stack, "", %progbits
