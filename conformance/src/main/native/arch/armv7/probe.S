/* The probes for 32-bit Arm. agent/probe.h says what each must do. They are Thumb code, as Debian's
 * compilers make it, so a switch in Arm code must change between the two. */
#include "../probe_macros.inc"

    .syntax unified
    .cfi_sections .debug_frame
    .thumb

.macro load_integer name, base
    ldr \name, [\base, #slot]
.endm
.macro store_integer name, base
    str \name, [\base, #slot]
.endm
.macro load_float name, base
    vldr \name, [\base, #slot]
.endm
.macro store_float name, base
    vstr \name, [\base, #slot]
.endm

function sca_probe_switch
    .fnstart
    push {r3-r11, lr}
    .save {r3-r11, lr}
    .cfi_def_cfa_offset 40
    .cfi_offset lr, -4
    sub sp, sp, #FRAME
    .pad #FRAME
    .cfi_adjust_cfa_offset FRAME
    each store, sp, SLOTS
    describe_saved
    ldr r1, [r0, #CALL_TOKEN]
    str r1, [sp, #TOKEN]
    mov r4, r0
    mov r1, sp
    bl sca_departing

    mov r3, r4
    each load, r3, CALL_REGISTERS
    ldr r0, [r3, #CALL_ARGUMENTS]
    ldr r1, [r3, #CALL_ARGUMENTS + 8]
    ldr r3, [r3, #CALL_FUNCTION]
    blx r3

    .globl sca_probe_arrival
sca_probe_arrival:
    mov r1, sp
    sub r0, r1, #FRAME
    bic r0, r0, #7
    mov sp, r0
    each store, sp, SLOTS
    add r0, sp, #SLOTS
    bl sca_arrived
    add sp, sp, #FRAME
    each load, sp, SLOTS
    add sp, sp, #FRAME
    pop {r3-r11, pc}
    .fnend
end sca_probe_switch

/* A push through a misaligned sp faults, so sp is aligned first. */
function sca_probe_entry
    .fnstart
    mov r1, sp
    bic r2, r1, #7
    mov sp, r2
    push {r1, lr}
    .save {sp, lr}
    .cfi_def_cfa_offset 8
    .cfi_offset lr, -4
    mov r2, #0
    bl sca_entered
    pop {r1, lr}
    mov sp, r1
    bx lr
    .fnend
end sca_probe_entry

function sca_probe_syscall
    push {r7, lr}
    ldr r7, [sp, #8]
    svc #0
    pop {r7, pc}
end sca_probe_syscall
