.macro each_register move
    .set slot, 0
    .irp name, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, d8, d9, d10, d11, d12, d13, d14, d15, x29, x30
    \move \name, [sp, #slot]
    .set slot, slot + 8
    .endr
.endm

    .text
    .globl pair_switch, pair_start
    .type pair_switch, %function
pair_switch:
    hint #34 /* bti c */
    sub sp, sp, #160
    each_register str
    mov x2, sp
    str x2, [x0]
    ldr x2, [x1]
    mov sp, x2
    each_register ldr
    add sp, sp, #160
    ret

    .hidden pair_start
pair_start:
    mov x0, x20
    blr x19
    brk #0

    .section .note.GNU-stack, "", %progbits
