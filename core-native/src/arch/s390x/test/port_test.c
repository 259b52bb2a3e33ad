#include "check.h"
#include "fp_test.h"

static uint64_t read_fpc(void) {
    uint32_t value = 0;
    __asm__ volatile("efpc %0" : "=d"(value));
    return value;
}

static void write_fpc(uint64_t bits) {
    uint32_t value = bits;
    __asm__ volatile("sfpc %0" : : "d"(value));
}

TEST(each_control_bit_is_switched) {
    const uint64_t masks = 0xf8000000;
    enum { DECIMAL_ROUNDING = 0x70, BINARY_ROUNDING = 3 };
    check_control_register(
        (struct control_register){read_fpc, write_fpc, masks | DECIMAL_ROUNDING | BINARY_ROUNDING});
}
