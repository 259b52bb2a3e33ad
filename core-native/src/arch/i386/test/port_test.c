#include "check.h"
#include "fp_test.h"

static uint64_t read_mxcsr(void) {
    uint32_t value = 0;
    __asm__ volatile("stmxcsr %0" : "=m"(value));
    return value;
}

static void write_mxcsr(uint64_t bits) {
    uint32_t value = bits;
    __asm__ volatile("ldmxcsr %0" : : "m"(value));
}

static uint64_t read_x87(void) {
    uint16_t value = 0;
    __asm__ volatile("fnstcw %0" : "=m"(value));
    return value;
}

static void write_x87(uint64_t bits) {
    uint16_t value = bits;
    __asm__ volatile("fnclex; fldcw %0" : : "m"(value));
}

TEST(each_control_bit_is_switched) {
    check_control_register((struct control_register){read_mxcsr, write_mxcsr, 0xffc0});
    check_control_register((struct control_register){read_x87, write_x87, 0x0f3f});
}

#ifndef SWCO_NO_FP_CONTROL
static void unmask_division_by_zero(void *arg) {
    (void)arg;
    enum { MASK = 1 << 2 };
    write_x87(read_x87() & ~MASK);
    yield(NULL);
    __asm__ volatile("fwait"); /* raises SIGFPE if an exception is pending */
}

TEST(a_flag_of_the_other_side_does_not_trap) {
    swco *co = spawn(unmask_division_by_zero, NULL, NULL);
    resume(co, NULL);
    volatile long double number = 0;
    number = 1 / number;
    resume(co, NULL);
    CHECK_OK(swco_destroy(co));
}
#endif
