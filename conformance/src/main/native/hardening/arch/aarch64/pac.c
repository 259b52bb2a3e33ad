/* Return-address signing, which is in force wherever the CPU has it. */
#include "../../control.h"
#include "supervisor.h"

/* A signature may have as few as 7 bits, so a wrong one is now and then right. */
enum { FORGERIES = 64 };

void sca_enforce(void (*then)(void)) {
    then();
}

void sca_violate(void) {
    for (word modifier = 1; modifier <= FORGERIES; modifier++) {
        __asm__ volatile("adr x17, 1f\n"
                         "mov x16, xzr\n"
                         "hint #8 /* pacia1716 */\n"
                         "mov x16, %0\n"
                         "hint #12 /* autia1716 */\n"
                         "ret x17\n"
                         "1:"
                         :
                         : "r"(modifier)
                         : "x16", "x17");
    }
}
