/* A legal switch that claims and keeps the guarded control stack. shadow_x86_64.S explains the
 * macros that plant faults.
 *
 * A frame, from sp up:  x19-x30, d8-d15, the address of the control stack's token or 0, padding */
#define TOKEN 160
#define FRAME 176

/* Generic spellings, for assemblers that do not know GCS. */
#define GCSPR_EL0 s3_3_c2_c5_1
#define GCSSS1(token) sys 3, c7, c7, 2, token
#define GCSSS2(old_token) sysl old_token, 3, c7, c7, 3
#define GCSPOPM(entry) sysl entry, 3, c7, c7, 1

.macro each_register move
    .set offset, 0
    .irp register, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, x30, \
                   d8, d9, d10, d11, d12, d13, d14, d15
    \move \register, [sp, #offset]
    .set offset, offset + 8
    .endr
.endm

.macro function name
    .globl \name
    .hidden \name
    .type \name, %function
\name:
.endm

    .text
function shadow_is_on
    mov x16, #1
    hint #40 /* chkfeat x16 */
    eor x0, x16, #1
    ret

function shadow_switch
    sub sp, sp, #FRAME
    each_register str
    ldr x9, [x1, #TOKEN]
    cbz x9, 1f
    .cfi_startproc
    .cfi_def_cfa_offset FRAME
#ifdef STALE_UNWIND_RULE
    .cfi_rel_offset x30, 0
#endif
#if defined NO_SHADOW_SWITCH
#elif defined NO_WAY_BACK
    mrs x10, GCSPR_EL0
    GCSSS1(x9)
    GCSSS2(x9)
    mov x9, x10 /* The token is one entry below this. */
#else
    GCSSS1(x9)
    GCSSS2(x9)
#endif
#ifdef POPS_SHADOW
    GCSPOPM(x10)
#endif
    .cfi_endproc
1:  str x9, [sp, #TOKEN]
    mov x9, sp
    str x9, [x0]
    mov sp, x1
    each_register ldr
    add sp, sp, #FRAME
#ifdef LEAVE_BY_JUMP
    br x30
#else
    ret
#endif

/* Only a call can put an address on a control stack, so this visits the new one to make that call. */
function shadow_make
    and x0, x0, #-16
    sub x0, x0, #FRAME
    stp x1, x2, [x0]
    mov x10, x30
    cbz x3, 1f
    GCSSS1(x3)
    GCSSS2(x9)
1:  bl 2f
    mov x0, x20
    blr x19
    brk #0
2:  stp xzr, x30, [x0, #80]
    cbz x3, 3f
    GCSSS1(x9)
    GCSSS2(x3)
3:  str x3, [x0, #TOKEN]
    ret x10

    .section .note.gnu.property, "a"
    .p2align 3
    .word 4, 16, 5
    .asciz "GNU"
    .word 0xc0000000, 4, 4, 0

    .section .note.GNU-stack, "", %progbits
