#include "check.h"
#include "fp_test.h"

static uint64_t read_fpscr(void) {
    uint32_t value = 0;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(value));
    return value;
}

static void write_fpscr(uint64_t bits) {
    uint32_t value = bits;
    __asm__ volatile("vmsr fpscr, %0" : : "r"(value));
}

TEST(each_control_bit_is_switched) {
    enum { ROUNDING = 3 << 22, FLUSH_TO_ZERO = 1 << 24, DEFAULT_NAN = 1 << 25 };
    check_control_register(
        (struct control_register){read_fpscr, write_fpscr, ROUNDING | FLUSH_TO_ZERO | DEFAULT_NAN});
}

#define SIDES(set)                                                                                 \
    __attribute__((target(#set), noinline)) static void count_in_##set(void *count) {              \
        for (int i = 0; i < 2; i++) {                                                              \
            ++*(int *)count;                                                                       \
            CHECK(swco_yield(count).value == count);                                               \
        }                                                                                          \
    }                                                                                              \
    __attribute__((target(#set), noinline)) static void drive_from_##set(swco_entry entry) {       \
        int count = 0;                                                                             \
        swco *co = spawn(entry, &count, NULL);                                                     \
        CHECK(swco_resume(co, &count).value == &count && count == 1);                              \
        CHECK(swco_resume(co, &count).value == &count && count == 2);                              \
        CHECK(swco_resume(co, &count).value == NULL && swco_status(co) == SWCO_FINISHED);          \
        CHECK_OK(swco_destroy(co));                                                                \
    }

SIDES(arm)
SIDES(thumb)

TEST(arm_and_thumb_code_switch_to_each_other) {
    const swco_entry volatile entries[] = {count_in_arm, count_in_thumb};
    for (unsigned is_thumb = 0; is_thumb < 2; is_thumb++) {
        CHECK((uintptr_t)entries[is_thumb] % 2 == is_thumb);
        drive_from_arm(entries[is_thumb]);
        drive_from_thumb(entries[is_thumb]);
    }
}
