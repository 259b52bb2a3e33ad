/* A legal switch, until a macro plants a fault:
 *
 *   UNPADDED_EXPORT   exports tiny_make, which has no landing pad
 *   LEAVE_BY_BR       goes back to its caller by br, though no pad follows a call
 *   UNSIGNED_ENTRY    authenticates a first return address that was never signed
 *   SIGNATURE_UNTOLD  has unwind rules that do not say when the return address is signed
 *   FRAME_UNTOLD      has unwind rules that leave out its frame
 *   UNPADDED_START_UP has a constructor with no landing pad
 *   CLAIM             the bits of the property note, if any
 *
 * PADDED_EXPORT exports tiny_make legally, as a shared library must. */
#define FRAME 160

/* That fault is to show only in a build with the protection. */
#if defined(SIGNATURE_UNTOLD) && !defined(__ARM_FEATURE_PAC_DEFAULT)
#define SIGNS 0
#else
#define SIGNS 1
#endif

.macro each_register move
    .set offset, 0
    .irp register, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, x30, \
                   d8, d9, d10, d11, d12, d13, d14, d15
    \move \register, [sp, #offset]
    .set offset, offset + 8
    .endr
.endm

    .text
    .globl tiny_switch
    .type tiny_switch, %function
tiny_switch:
    .cfi_startproc
#if SIGNS
    hint #25 /* paciasp */
#else
    hint #34 /* bti c */
#endif
#if SIGNS && !defined(SIGNATURE_UNTOLD)
    .cfi_negate_ra_state
#endif
    sub sp, sp, #FRAME
#ifndef FRAME_UNTOLD
    .cfi_undefined x30
#endif
    each_register str
    mov x9, sp
    str x9, [x0]
    mov sp, x1
    each_register ldr
    add sp, sp, #FRAME
#if SIGNS
    hint #29 /* autiasp */
#endif
#ifdef LEAVE_BY_BR
    br x30
#else
    ret
#endif
    .cfi_endproc

    .globl tiny_make
#if !defined(UNPADDED_EXPORT) && !defined(PADDED_EXPORT)
    .hidden tiny_make
#endif
    .type tiny_make, %function
tiny_make:
#if defined(PADDED_EXPORT)
    hint #34 /* bti c */
#endif
    and x16, x0, #-16
    sub x0, x16, #FRAME
    adrp x17, :got:tiny_start
    ldr x17, [x17, :got_lo12:tiny_start]
#if SIGNS && !defined(UNSIGNED_ENTRY)
    hint #8 /* pacia1716 */
#endif
    stp x1, x2, [x0]
    stp xzr, x17, [x0, #80]
    ret

/* Exported and without a pad, but only ret comes here. */
    .globl tiny_start
    .type tiny_start, %function
tiny_start:
    mov x0, x20
    blr x19
    brk #0

tiny_start_up:
#ifndef UNPADDED_START_UP
    hint #34 /* bti c */
#endif
    ret

    .section .init_array, "aw"
    .p2align 3
    .quad tiny_start_up

#ifdef CLAIM
    .section .note.gnu.property, "a"
    .p2align 3
    .word 4, 16, 5
    .asciz "GNU"
    .word 0xc0000000, 4, CLAIM, 0
#endif

    .section .note.GNU-stack, "", %progbits
