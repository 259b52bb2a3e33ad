/* The probes for s390x. agent/probe.h says what each must do. */
#include "../probe_macros.inc"

.macro load_integer name, base
    lg \name, slot(\base)
.endm
.macro store_integer name, base
    stg \name, slot(\base)
.endm
.macro load_float name, base
    ld \name, slot(\base)
.endm
.macro store_float name, base
    std \name, slot(\base)
.endm

function sca_probe_switch
    aghi %r15, -FRAME
    .cfi_adjust_cfa_offset FRAME
    each store, %r15, SLOTS
    describe_saved
    stg %r14, SPARE(%r15)
    .cfi_rel_offset %r14, SPARE
    .cfi_escape 0x14, 15, 20 /* .cfi_val_offset %r15, -160, which Clang 14 does not know */
    mvc TOKEN(8, %r15), CALL_TOKEN(%r2)
    lgr %r6, %r2
    lgr %r3, %r15
    brasl %r14, sca_departing

    lgr %r1, %r6
    each load, %r1, CALL_REGISTERS
    lmg %r2, %r3, CALL_ARGUMENTS(%r1)
    lg %r1, CALL_FUNCTION(%r1)
    basr %r14, %r1

    .globl sca_probe_arrival
sca_probe_arrival:
    lgr %r3, %r15
    aghi %r15, -FRAME
    .cfi_adjust_cfa_offset FRAME
    nill %r15, 0xfff8
    each store, %r15, SLOTS
    la %r2, SLOTS(%r15)
    brasl %r14, sca_arrived
    aghi %r15, FRAME
    .cfi_adjust_cfa_offset -FRAME
    each load, %r15, SLOTS
    lg %r14, SPARE(%r15)
    aghi %r15, FRAME
    .cfi_adjust_cfa_offset -FRAME
    br %r14
end sca_probe_switch

function sca_probe_entry
    stmg %r2, %r15, 16(%r15)
    .cfi_offset %r11, -72
    .cfi_offset %r14, -48
    .cfi_offset %r15, -40
    std %f6, 152(%r15)
    lgr %r11, %r15
    .cfi_def_cfa_register %r11
    lgr %r3, %r15
    aghi %r15, -160
    nill %r15, 0xfff8
    lghi %r4, 0
    brasl %r14, sca_entered
    lmg %r11, %r15, 88(%r11)
    .cfi_def_cfa_register %r15
    br %r14
end sca_probe_entry

function sca_probe_syscall
    lgr %r1, %r6
    svc 0
    br %r14
end sca_probe_syscall
