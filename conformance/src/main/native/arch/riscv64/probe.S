/* The probes for RISC-V 64. agent/probe.h says what each must do. */
#include "../probe_macros.inc"

.macro load_integer name, base
    ld \name, slot(\base)
.endm
.macro store_integer name, base
    sd \name, slot(\base)
.endm
.macro load_float name, base
    fld \name, slot(\base)
.endm
.macro store_float name, base
    fsd \name, slot(\base)
.endm

function sca_probe_switch
    addi sp, sp, -FRAME
    .cfi_def_cfa_offset FRAME
    each store, sp, SLOTS
    describe_saved
    sd ra, SPARE(sp)
    .cfi_rel_offset ra, SPARE
    ld t1, CALL_TOKEN(a0)
    sd t1, TOKEN(sp)
    mv s1, a0
    mv a1, sp
    call sca_departing

    mv t1, s1
    each load, t1, CALL_REGISTERS
    ld a0, CALL_ARGUMENTS(t1)
    ld a1, (CALL_ARGUMENTS + 8)(t1)
    ld t1, CALL_FUNCTION(t1)
    jalr t1

    .globl sca_probe_arrival
sca_probe_arrival:
    mv a1, sp
    addi t1, sp, -FRAME
    andi sp, t1, -16
    .cfi_adjust_cfa_offset FRAME
    each store, sp, SLOTS
    addi a0, sp, SLOTS
    call sca_arrived
    addi sp, sp, FRAME
    .cfi_adjust_cfa_offset -FRAME
    each load, sp, SLOTS
    ld ra, SPARE(sp)
    addi sp, sp, FRAME
    .cfi_def_cfa_offset 0
    ret
end sca_probe_switch

function sca_probe_entry
    mv a1, sp
    .cfi_def_cfa a1, 0
    addi t1, sp, -16
    andi sp, t1, -16
    sd s0, -16(a1)
    sd ra, -8(a1)
    .cfi_offset s0, -16
    .cfi_offset ra, -8
    mv s0, a1
    .cfi_def_cfa s0, 0
    li a2, 0
    call sca_entered
    mv t1, s0
    .cfi_def_cfa t1, 0
    ld s0, -16(t1)
    ld ra, -8(t1)
    .cfi_restore s0
    .cfi_restore ra
    mv sp, t1
    ret
end sca_probe_entry

function sca_probe_syscall
    mv a7, a4
    ecall
    ret
end sca_probe_syscall
