/* The instructions of ../../pair.S for i386. */
#define INTEGERS ebx, ebp, esi, edi
#define SLOTS 4
#define CALLER_AREA 16
#define LINK_REGISTER %eip
#define WORD 4
#define SP %esp
#define FROM %eax
#define TO %edx

#include "../x86.inc"

.macro begin_switch
.endm

.macro scramble
    scramble_floats
    .irp name, eax, ecx, edx
    mov $-1, %\name
    .endr
.endm

.macro prepare
    mov 4(%esp), %eax
    push 12(%esp)
    pop -12(%eax)
    push 8(%esp)
    pop -16(%eax)
    call 1f
1:  pop %ecx
    add $.Lstart - 1b, %ecx
    mov %ecx, -20(%eax)
    sub $20 + frame, %eax
    store_first_control %eax
    ret
.endm
