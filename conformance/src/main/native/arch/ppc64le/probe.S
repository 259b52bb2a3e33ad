/* The probes for ppc64le. agent/probe.h says what each must do. */
#include "../probe_macros.inc"

    .abiversion 2

.macro load_integer name, base
    ld \name, slot(\base)
.endm
.macro store_integer name, base
    std \name, slot(\base)
.endm
.macro load_float name, base
    lfd \name, slot(\base)
.endm
.macro store_float name, base
    stfd \name, slot(\base)
.endm
.macro load_vector name, base
    li %r0, slot
    lvx \name, \base, %r0
.endm
.macro store_vector name, base
    li %r0, slot
    stvx \name, \base, %r0
.endm
.set field_cr2, 0x20
.set field_cr3, 0x10
.set field_cr4, 0x08
.macro load_condition name, base
    ld %r0, slot(\base)
    mtcrf field_\name, %r0
.endm
.macro store_condition name, base
    mfcr %r0
    std %r0, slot(\base)
.endm

/* Linux sets VRSAVE when a program first uses a vector, and QEMU does not. While it is zero, glibc's
 * contexts keep no vector. */
    .p2align 2
set_vrsave:
    li %r0, -1
    mtvrsave %r0
    blr
    .section .init_array, "aw"
    .p2align 3
    .quad set_vrsave
    .text

/* Sets r2 from where this code is, and r12 to `label`. The subject need not keep either. */
.macro find_toc label
    bcl 20, 31, 1f
1:  mflr %r12
    addis %r2, %r12, (.TOC. - 1b)@ha
    addi %r2, %r2, (.TOC. - 1b)@l
    addi %r12, %r12, \label - 1b
.endm

function sca_probe_switch
    mflr %r0
    std %r0, 16(%r1)
    stdu %r1, -FRAME(%r1)
    .cfi_def_cfa_offset FRAME
    .cfi_offset lr, 16
    each store, %r1, SLOTS
    describe_saved
    ld %r0, CALL_TOKEN(%r3)
    std %r0, TOKEN(%r1)
    mr %r14, %r3
    mr %r4, %r1
    bl sca_departing
    nop

    mr %r11, %r14
    each load, %r11, CALL_REGISTERS
    ld %r3, CALL_ARGUMENTS(%r11)
    ld %r4, CALL_ARGUMENTS + 8(%r11)
    ld %r12, CALL_FUNCTION(%r11)
    std %r2, 24(%r1)
    mtctr %r12
    bctrl

    .globl sca_probe_arrival
sca_probe_arrival:
    mr %r4, %r1
    addi %r11, %r1, -FRAME
    clrrdi %r1, %r11, 4
    .cfi_adjust_cfa_offset FRAME
    std %r4, 0(%r1)
    each store, %r1, SLOTS
.Lstored:
    find_toc .Lstored
    addi %r3, %r1, SLOTS
    bl sca_arrived
    nop
    addi %r1, %r1, FRAME
    .cfi_adjust_cfa_offset -FRAME
    each load, %r1, SLOTS
    addi %r1, %r1, FRAME
    .cfi_def_cfa_offset 0
    ld %r0, 16(%r1)
    mtlr %r0
    blr
end sca_probe_switch

function sca_probe_entry
.Lentry:
    mflr %r0
    std %r0, 16(%r1)
    .cfi_offset lr, 16
    mfcr %r0
    stw %r0, 8(%r1)
    std %r31, -8(%r1)
    .cfi_offset %r31, -8
    mr %r31, %r1
    .cfi_def_cfa_register %r31
    addi %r11, %r1, -48
    clrrdi %r1, %r11, 4
    std %r31, 0(%r1)
    mr %r5, %r12
    find_toc .Lentry
    sub %r5, %r5, %r12
    mr %r4, %r31
    bl sca_entered
    nop
    mr %r1, %r31
    .cfi_def_cfa_register %r1
    ld %r31, -8(%r1)
    ld %r0, 16(%r1)
    mtlr %r0
    blr
end sca_probe_entry

function sca_probe_syscall
    mr %r0, %r7
    sc
    bnslr
    neg %r3, %r3
    blr
end sca_probe_syscall

/* libgcc does not know the signal frames of QEMU 7.2. Column 67 is the next instruction. */
function sca_arch_call_from_signal
    .cfi_signal_frame
    .cfi_return_column 67
    mflr %r0
    std %r0, 16(%r1)
    std %r31, -8(%r1)
    stdu %r1, -48(%r1)
    mr %r31, %r5
    .cfi_def_cfa %r31, 0
    .irp n, 0, 1, 2, 11, 12, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    .cfi_offset \n, 8 * \n
    .endr
    .cfi_offset 67, 8 * 32
    .cfi_offset lr, 8 * 36
    mr %r12, %r4
    mtctr %r12
    bctrl
    addi %r1, %r1, 48
    ld %r31, -8(%r1)
    ld %r0, 16(%r1)
    mtlr %r0
    blr
end sca_arch_call_from_signal
