/* The probes for x86-64. agent/probe.h says what each must do. */
#include "../probe_macros.inc"

.macro load_integer name, base
    mov slot(\base), \name
.endm
.macro store_integer name, base
    mov \name, slot(\base)
.endm

function sca_probe_switch
    sub $FRAME + 8, %rsp
    .cfi_adjust_cfa_offset FRAME + 8
    each store, %rsp, SLOTS
    describe_saved
    mov CALL_TOKEN(%rdi), %rax
    mov %rax, TOKEN(%rsp)
    mov %rdi, %rbx
    mov %rsp, %rsi
    call sca_departing

    mov %rbx, %rax
    each load, %rax, CALL_REGISTERS
    mov CALL_ARGUMENTS(%rax), %rdi
    mov CALL_ARGUMENTS + 8(%rax), %rsi
    call *CALL_FUNCTION(%rax)

    .globl sca_probe_arrival
sca_probe_arrival:
    mov %rsp, %rsi
    sub $FRAME, %rsp
    .cfi_adjust_cfa_offset FRAME
    and $-16, %rsp
    each store, %rsp, SLOTS
    lea SLOTS(%rsp), %rdi
    call sca_arrived
    add $FRAME, %rsp
    .cfi_adjust_cfa_offset -FRAME
    each load, %rsp, SLOTS
    add $FRAME + 8, %rsp
    .cfi_adjust_cfa_offset -FRAME - 8
    ret
end sca_probe_switch

function sca_probe_entry
    mov %rsp, %rsi
    push %rbp
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %rbp, 0
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    and $-16, %rsp
    xor %edx, %edx
    call sca_entered
    leave
    .cfi_def_cfa %rsp, 8
    .cfi_restore %rbp
    ret
end sca_probe_entry

function sca_probe_syscall
    mov %rcx, %r10
    mov %r8, %rax
    syscall
    ret
end sca_probe_syscall
