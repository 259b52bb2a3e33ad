/* The probes for i386. agent/probe.h says what each must do. */
#include "../probe_macros.inc"

.macro load_integer name, base
    mov slot(\base), \name
.endm
.macro store_integer name, base
    mov \name, slot(\base)
.endm

function sca_probe_switch
    mov 4(%esp), %eax
    sub $FRAME + 12, %esp
    .cfi_adjust_cfa_offset FRAME + 12
    each store, %esp, SLOTS
    describe_saved
    mov CALL_TOKEN(%eax), %ecx
    mov %ecx, TOKEN(%esp)
    mov %eax, %ebx
    mov %eax, (%esp)
    mov %esp, 4(%esp)
    call sca_departing

    mov %ebx, %eax
    each load, %eax, CALL_REGISTERS
    mov CALL_ARGUMENTS(%eax), %ecx
    mov CALL_ARGUMENTS + 8(%eax), %edx
    mov %ecx, (%esp)
    mov %edx, 4(%esp)
    call *CALL_FUNCTION(%eax)

    .globl sca_probe_arrival
sca_probe_arrival:
    mov %esp, %ecx
    sub $FRAME, %esp
    .cfi_adjust_cfa_offset FRAME
    and $-16, %esp
    each store, %esp, SLOTS
    lea SLOTS(%esp), %eax
    mov %eax, (%esp)
    mov %ecx, 4(%esp)
    call sca_arrived
    add $FRAME, %esp
    .cfi_adjust_cfa_offset -FRAME
    each load, %esp, SLOTS
    add $FRAME + 12, %esp
    .cfi_adjust_cfa_offset -FRAME - 12
    ret
end sca_probe_switch

function sca_probe_entry
    mov %esp, %ecx
    push %ebp
    .cfi_adjust_cfa_offset 4
    .cfi_rel_offset %ebp, 0
    mov %esp, %ebp
    .cfi_def_cfa_register %ebp
    and $-16, %esp
    push $0
    push $0
    push %ecx
    push 4(%ecx)
    movl $0, 4(%ecx)
    call sca_entered
    leave
    .cfi_def_cfa %esp, 4
    .cfi_restore %ebp
    ret
end sca_probe_entry

function sca_probe_syscall
    push %ebx
    push %esi
    mov 12(%esp), %ebx
    mov 16(%esp), %ecx
    mov 20(%esp), %edx
    mov 24(%esp), %esi
    mov 28(%esp), %eax
    int $0x80
    pop %esi
    pop %ebx
    ret
end sca_probe_syscall
