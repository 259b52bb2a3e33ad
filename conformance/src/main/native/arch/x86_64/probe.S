/* The probes for x86-64. probe.h says what each must do.
 *
 * sca_probe_switch's frame, from sp up:  token, r15, r14, r13, r12, rbx, rbp, return address
 * Fixed registers: the direction flag, the thread pointer. */
#include "probe.h"

#include <sys/syscall.h>

#define SNAPSHOT_BYTES 80
#define DIRECTION_FLAG 0x400

/* Applies \move to each callee-saved register and its place in a table at \base. */
.macro each_register move, base, table
    .set offset, \table
    .irp register, %rbx, %rbp, %r12, %r13, %r14, %r15
    \move \register, offset, \base
    .set offset, offset + 8
    .endr
.endm
.macro load register, offset, base
    mov \offset(\base), \register
.endm
.macro store register, offset, base
    mov \register, \offset(\base)
.endm

/* Writes the fixed registers at \offset(\base). */
.macro store_fixed offset, base
    pushfq
    pop %rcx
    and $DIRECTION_FLAG, %ecx
    mov %rcx, \offset(\base)
    mov %fs:0, %rcx
    mov %rcx, \offset+8(\base)
.endm

/* Writes a snapshot at rsp, for the sp in rax, and leaves its address in rdi. */
.macro snapshot
    mov %rax, SCA_SNAPSHOT_SP(%rsp)
    mov %rdi, SCA_SNAPSHOT_ARGUMENT(%rsp)
    each_register store, %rsp, SCA_SNAPSHOT_REGISTERS
    store_fixed SCA_SNAPSHOT_FIXED, %rsp
    cld
    mov %rsp, %rdi
.endm

.macro function name
    .globl \name
    .type \name, @function
\name:
    .cfi_startproc
.endm
.macro end name
    .cfi_endproc
    .size \name, . - \name
.endm

    .text
function sca_probe_switch
    .irp register, %rbp, %rbx, %r12, %r13, %r14, %r15
    push \register
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset \register, 0
    .endr
    push SCA_CALL_TOKEN(%rdi)
    .cfi_adjust_cfa_offset 8
    mov %rdi, %rbx
    mov %rsp, %rsi
    call sca_departing
    mov %rbx, %rax
    each_register load, %rax, SCA_CALL_REGISTERS
    mov SCA_CALL_ARGUMENTS(%rax), %rdi
    mov SCA_CALL_ARGUMENTS+8(%rax), %rsi
    call *SCA_CALL_FUNCTION(%rax)
    .globl sca_probe_arrival
sca_probe_arrival:
    mov %rsp, %rax
    sub $SNAPSHOT_BYTES, %rsp
    .cfi_adjust_cfa_offset SNAPSHOT_BYTES
    and $-16, %rsp
    snapshot
    call sca_arrived
    add $SNAPSHOT_BYTES + 8, %rsp
    .cfi_adjust_cfa_offset -SNAPSHOT_BYTES - 8
    .irp register, %r15, %r14, %r13, %r12, %rbx, %rbp
    pop \register
    .cfi_adjust_cfa_offset -8
    .cfi_restore \register
    .endr
    ret
end sca_probe_switch

function sca_probe_entry
    mov %rsp, %rax
    push %rbp
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %rbp, 0
    sub $SNAPSHOT_BYTES, %rsp
    .cfi_def_cfa %rax, 8
    and $-16, %rsp
    snapshot
    lea -8(%rax), %rbp
    .cfi_def_cfa %rbp, 16
    call sca_entered
    leave
    .cfi_def_cfa %rsp, 8
    ret
end sca_probe_entry

function sca_probe_fixed
    store_fixed 0, %rdi
    ret
end sca_probe_fixed

function sca_probe_futex
    mov %rcx, %r10
    mov $SYS_futex, %eax
    syscall
    ret
end sca_probe_futex

    .section .note.GNU-stack, "", @progbits
