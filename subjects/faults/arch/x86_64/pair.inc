/* The instructions of ../../pair.S for x86-64. */
#define INTEGERS rbx, rbp, r12, r13, r14, r15
#define SLOTS 6
#define CALLER_AREA 0
#define LINK_REGISTER %rip
#define WORD 8
#define SP %rsp
#define FROM %rdi
#define TO %rsi
.set red_zone, 128

#include "../x86.inc"

.macro begin_switch
.endm

.macro scramble
    scramble_floats
    .irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11
    mov $-1, %\name
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    pcmpeqd %xmm\n, %xmm\n
    .endr
.endm

.macro prepare
    mov %rdx, -8(%rdi)
    mov %rsi, -16(%rdi)
    lea .Lstart(%rip), %rax
    mov %rax, -24(%rdi)
    lea -24 - frame(%rdi), %rax
    store_first_control %rax
    ret
.endm
