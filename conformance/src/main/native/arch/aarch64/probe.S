/* The probes for AArch64. agent/probe.h says what each must do. */
#include "../probe_macros.inc"

.macro load_integer name, base
    ldr \name, [\base, #slot]
.endm
.macro store_integer name, base
    str \name, [\base, #slot]
.endm
.macro load_float name, base
    load_integer \name, \base
.endm
.macro store_float name, base
    store_integer \name, \base
.endm

function sca_probe_switch
    hint #34 /* bti c */
    sub sp, sp, #FRAME
    .cfi_def_cfa_offset FRAME
    each store, sp, SLOTS
    describe_saved
    str x30, [sp, #SPARE]
    .cfi_rel_offset x30, SPARE
    ldr x9, [x0, #CALL_TOKEN]
    str x9, [sp, #TOKEN]
    mov x19, x0
    mov x1, sp
    bl sca_departing

    mov x9, x19
    each load, x9, CALL_REGISTERS
    ldp x0, x1, [x9, #CALL_ARGUMENTS]
    ldr x9, [x9, #CALL_FUNCTION]
    blr x9

    .globl sca_probe_arrival
sca_probe_arrival:
    mov x1, sp
    sub x9, x1, #FRAME
    and sp, x9, #-16
    .cfi_adjust_cfa_offset FRAME
    each store, sp, SLOTS
    add x0, sp, #SLOTS
    bl sca_arrived
    add sp, sp, #FRAME
    .cfi_adjust_cfa_offset -FRAME
    each load, sp, SLOTS
    ldr x30, [sp, #SPARE]
    add sp, sp, #FRAME
    .cfi_def_cfa_offset 0
    ret
end sca_probe_switch

function sca_probe_entry
    hint #34 /* bti c */
    mov x1, sp
    .cfi_def_cfa x1, 0
    sub x9, x1, #16
    and sp, x9, #-16
    stp x29, x30, [x9]
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    mov x29, x9
    .cfi_def_cfa x29, 16
    mov x2, #0
    bl sca_entered
    add x9, x29, #16
    .cfi_def_cfa x9, 0
    ldp x29, x30, [x29]
    .cfi_restore x29
    .cfi_restore x30
    mov sp, x9
    ret
end sca_probe_entry

function sca_probe_syscall
    hint #34 /* bti c */
    mov x8, x4
    svc #0
    ret
end sca_probe_syscall
