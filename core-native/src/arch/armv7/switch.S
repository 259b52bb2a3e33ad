/* The back end for AAPCS with hard float. arch/x86_64/switch.S explains the scheme.
 *
 * A suspended context, from its sp up:
 *
 *    0  d8-d15                             72  r4-r11    108  lr (where it continues)
 *   64  address of its result, padding    104  FPSCR
 *
 * This is Arm code. Every call and return in it changes to Thumb if the address says so.
 *
 * Debuggers read .debug_frame, and the C++ runtime reads the EHABI index. An EHABI entry holds one
 * rule, so the switch has an entry for each shape of its frame. libgcc looks up the instruction
 * before the pc, so an entry begins at the instruction that makes its shape. */

#ifndef __ARM_PCS_VFP
#error "this back end is for the hard-float ABI; choose the ucontext back end"
#endif

#define FRAME 112
#define RESULT_SLOT 64
#define R4_SLOT 72
#define R7_SLOT 84
#define R11_SLOT 100
#define FPSCR_SLOT 104
#define LR_SLOT 108

.macro ehabi_entry_with_core_registers
  .fnend
  .fnstart
  .save {r4-r11, ip, lr}
  .pad #8
.endm

  .syntax unified
  .arm
  .cfi_sections .debug_frame
  .text

/* r0: address of the result, r1: to, r2: value, r3: from, [sp]: error. */
  .globl swco_backend_switch
  .hidden swco_backend_switch
  .type swco_backend_switch, %function
  .p2align 2
  .fnstart
  nop /* what libgcc looks up for a signal at the first instruction */
swco_backend_switch:
  .cfi_startproc
#ifndef SWCO_NO_FP_CONTROL
  vmrs ip, fpscr
#endif
  ehabi_entry_with_core_registers
  push {r0, r1, r4-r11, ip, lr}
  .cfi_def_cfa_offset FRAME - RESULT_SLOT
  .cfi_offset lr, LR_SLOT - FRAME
  .irp n, 4, 5, 6, 7, 8, 9, 10, 11
  .cfi_offset r\n, R4_SLOT + 4 * (\n - 4) - FRAME
  .endr
  ehabi_entry_with_core_registers
  .vsave {d8-d15}
  vpush {d8-d15}
  .cfi_def_cfa_offset FRAME
  .irp n, 8, 9, 10, 11, 12, 13, 14, 15
  .cfi_offset d\n, 8 * (\n - 8) - FRAME
  .endr
  ldr r4, [sp, #FRAME]
  ldr r1, [r1]
  str sp, [r3]
  mov sp, r1
#ifndef SWCO_NO_FP_CONTROL
  ldr r1, [sp, #FPSCR_SLOT]
  eor ip, ip, r1
  bic ip, ip, #0xf8000000 /* the condition and saturation flags */
  bics ip, ip, #0x9f /* the exception flags */
  vmsrne fpscr, r1 /* a write to FPSCR can stall the pipeline */
#endif
  ldr r0, [sp, #RESULT_SLOT]
  stm r0, {r2, r4}
  ehabi_entry_with_core_registers
  vpop {d8-d15}
  .cfi_def_cfa_offset FRAME - RESULT_SLOT
  .irp n, 8, 9, 10, 11, 12, 13, 14, 15
  .cfi_same_value d\n
  .endr
  pop {r0, r1, r4-r11, ip, pc}
  .cfi_endproc
  .fnend
  .size swco_backend_switch, . - swco_backend_switch

/* r0: low, r1: size, r2: start, r3: arg, [sp]: finish. */
  .globl swco_backend_make
  .hidden swco_backend_make
  .type swco_backend_make, %function
  .fnstart
  nop /* as above */
swco_backend_make:
  .cfi_startproc
  add r0, r0, r1
  bic r0, r0, #15
  sub r0, r0, #FRAME
  add r1, r0, #RESULT_SLOT /* the first result, which nobody reads, falls on its own address */
  str r1, [r0, #RESULT_SLOT]
  ldr ip, [sp]
  add r1, r0, #R4_SLOT
  stm r1, {r2, r3, ip}
  mov r1, #0
  str r1, [r0, #R7_SLOT] /* ends Thumb's frame chain */
  str r1, [r0, #R11_SLOT] /* and Arm's */
  str r1, [r0, #FPSCR_SLOT]
  adr r1, .Lfirst_instruction
  str r1, [r0, #LR_SLOT]
  bx lr
  .cfi_endproc
  .fnend
  .size swco_backend_make, . - swco_backend_make

/* The outermost frame. r4: start, r5: arg, r6: finish. */
  .type swco_outermost, %function
swco_outermost:
  .fnstart
  .cantunwind
  .cfi_startproc
  .cfi_undefined lr
  nop /* unwinders look up the byte before a return address */
.Lfirst_instruction:
  mov r0, r5
  blx r4
  blx r6
  udf #0
  .cfi_endproc
  .fnend
  .size swco_outermost, . - swco_outermost

  .section .note.GNU-stack, "", %progbits
