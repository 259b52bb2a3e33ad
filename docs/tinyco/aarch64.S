/* A suspended context, from sp up: x19-x30, then the floating-point registers. */
.macro each_register move
    .set offset, 0
    .irp register, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, x30, \
                   d8, d10, d11, d12, d13, d14, d15
    \move \register, [sp, #offset]
    .set offset, offset + 8
    .endr
.endm

    .text
    .globl tinyco_make
tinyco_make:
    add x1, x1, x2
    and x1, x1, #-16
    sub x1, x1, #160
    stp x3, x4, [x1]
    adr x2, start
    stp xzr, x2, [x1, #80]
    str x1, [x0]
    ret

    .globl tinyco_switch
tinyco_switch:
    sub sp, sp, #160
    each_register str
    mov x2, sp
    str x2, [x0]
    ldr x2, [x1]
    mov sp, x2
    each_register ldr
    add sp, sp, #160
    ret

start:
    mov x0, x20
    blr x19
    brk #0

    .section .note.GNU-stack, "", %progbits
