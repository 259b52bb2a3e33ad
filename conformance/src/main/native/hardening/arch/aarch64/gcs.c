/* The guarded control stack, which Linux 6.13 and QEMU 10.2 turn on when asked. */
#include "../../control.h"

#include <sys/syscall.h>

enum { SET_SHADOW_STACK_STATUS = 75, SHADOW_STACK_ENABLE = 1 };

/* Not through libc, whose wrapper could not return. */
void sca_enforce(void (*then)(void)) {
    register long result __asm__("x0") = SET_SHADOW_STACK_STATUS;
    __asm__ volatile("mov x1, %1; mov x2, 0; mov x3, 0; mov x4, 0; mov x8, %2; svc 0"
                     : "+r"(result)
                     : "i"(SHADOW_STACK_ENABLE), "i"(SYS_prctl)
                     : "x1", "x2", "x3", "x4", "x8", "memory");
    if (result == 0) {
        then();
        __builtin_trap();
    }
}

/* For supervisor/crashes.c. Each leaves out the entry of its own call. */
__asm__(".pushsection .text\n"
        ".globl sca_shadow_stack_top, sca_pop_shadow_stack_to\n"
        "sca_shadow_stack_top:\n"
        "    mrs x0, s3_3_c2_c5_1 /* gcspr_el0 */\n"
        "    add x0, x0, 8\n"
        "    ret\n"
        "sca_pop_shadow_stack_to:\n"
        "    sysl x1, 3, c7, c7, 1 /* gcspopm */\n"
        "    mrs x1, s3_3_c2_c5_1\n"
        "    cmp x1, x0\n"
        "    b.lo sca_pop_shadow_stack_to\n"
        "    br x30\n"
        ".popsection");

void sca_violate(void) {
    __asm__ volatile("bl 1f\n"
                     "1: adr x30, 2f\n"
                     "ret\n"
                     "2:"
                     :
                     :
                     : "x30");
}
