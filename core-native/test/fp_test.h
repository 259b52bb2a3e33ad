#ifndef SWCO_TEST_FP_TEST_H
#define SWCO_TEST_FP_TEST_H

#include <stdint.h>

/* A floating-point control register, which must hold the ABI's default when it is checked. */
struct control_register {
    uint64_t (*read)(void);
    void (*write)(uint64_t value);
    uint64_t control_bits;
};

/* Flips each control bit alone, on either side of a switch. */
void check_control_register(struct control_register control);

#endif
