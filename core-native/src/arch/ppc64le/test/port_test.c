#include "check.h"
#include "fp_test.h"

typedef uint32_t words __attribute__((vector_size(16)));

/* Linux does this at a thread's first vector instruction, and QEMU does not. While VRSAVE is zero,
 * glibc's swapcontext restores no vector register. */
__attribute__((constructor)) static void set_vrsave(void) {
    __asm__ volatile("mtvrsave %0" : : "r"(-1));
}

static uint64_t read_fpscr(void) {
    uint64_t value = 0;
    __asm__ volatile("mffs 0; stfd%X0 0, %0" : "=m"(value) : : "fr0");
    return value;
}

static void write_fpscr(uint64_t value) {
    value &= 0x7000000ff; /* without the flags, which would trap once enabled */
    __asm__ volatile("lfd%X0 0, %0; mtfsf 0xff, 0, 1, 0" : : "m"(value) : "fr0");
}

static uint64_t read_vscr(void) {
    words value;
    __asm__ volatile("mfvscr %0" : "=v"(value));
    return value[0];
}

static void write_vscr(uint64_t value) {
    __asm__ volatile("mtvscr %0" : : "v"((words){value}));
}

TEST(each_control_bit_is_switched) {
    const uint64_t decimal_rounding = UINT64_C(7) << 32;
    enum { ENABLES = 0xf8, ROUNDING = 3, NON_JAVA = 1 << 16 };
    check_control_register(
        (struct control_register){read_fpscr, write_fpscr, decimal_rounding | ENABLES | ROUNDING});
    check_control_register((struct control_register){read_vscr, write_vscr, NON_JAVA});
}

enum { CR2_TO_CR4 = 0x00fff000 };

/* Resumes `co`, or yields if that is NULL. */
static void hold_fields_across_a_switch(swco *co, uint64_t fields) {
    uint64_t kept = 0;
    __asm__ volatile("mtcrf 0x38, %0" : : "r"(fields) : "cr2", "cr3", "cr4", "memory");
    swco_result result = co ? swco_resume(co, NULL) : swco_yield(NULL);
    __asm__ volatile("mfcr %0" : "=r"(kept) : : "memory");
    CHECK_OK(result.error);
    CHECK((kept & CR2_TO_CR4) == fields);
}

static void hold_other_fields(void *arg) {
    (void)arg;
    hold_fields_across_a_switch(NULL, 0x00a5a000);
}

TEST(condition_fields_survive_a_switch) {
    swco *co = spawn(hold_other_fields, NULL, NULL);
    hold_fields_across_a_switch(co, 0x005a5000);
    hold_fields_across_a_switch(co, 0x005a5000);
    CHECK_OK(swco_destroy(co));
}
