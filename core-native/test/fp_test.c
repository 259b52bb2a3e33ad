#include "fp_test.h"

#include <fenv.h>

#include "check.h"

#ifdef SWCO_NO_FP_CONTROL
enum { AT_ENTRY = FE_DOWNWARD, AFTER_YIELD = FE_UPWARD, PER_COROUTINE = false };
#else
enum { AT_ENTRY = FE_TONEAREST, AFTER_YIELD = FE_DOWNWARD, PER_COROUTINE = true };
#endif

static void round_upward(void *arg) {
    (void)arg;
    CHECK(fegetround() == AT_ENTRY);
    fesetround(FE_UPWARD);
    yield(NULL);
    CHECK(fegetround() == FE_UPWARD);
}

TEST(rounding_is_per_coroutine_unless_opted_out) {
    fesetround(FE_DOWNWARD);
    swco *co = spawn(round_upward, NULL, NULL);
    resume(co, NULL);
    CHECK(fegetround() == AFTER_YIELD);
    resume(co, NULL);
    CHECK_OK(swco_destroy(co));
    fesetround(FE_TONEAREST);
}

struct flip {
    struct control_register control;
    uint64_t standard;
    uint64_t flipped;
};

static bool holds(const struct flip *flip, uint64_t value) {
    return ((flip->control.read() ^ value) & flip->control.control_bits) == 0;
}

static void flip_and_yield(void *arg) {
    const struct flip *flip = arg;
    CHECK(holds(flip, PER_COROUTINE ? flip->standard : flip->flipped));
    flip->control.write(flip->flipped);
    yield(NULL);
    CHECK(holds(flip, PER_COROUTINE ? flip->flipped : flip->standard));
}

void check_control_register(struct control_register control) {
    uint64_t standard = control.read();
    for (uint64_t left = control.control_bits; left; left &= left - 1) {
        struct flip flip = {control, standard, standard ^ (left & -left)};
        control.write(flip.flipped);
        CHECK(holds(&flip, flip.flipped));
        swco *co = spawn(flip_and_yield, &flip, NULL);
        resume(co, NULL);
        CHECK(holds(&flip, flip.flipped));
        control.write(standard);
        resume(co, NULL);
        CHECK(holds(&flip, standard));
        CHECK_OK(swco_destroy(co));
    }
}
