#include <fenv.h>

#include "check.h"

#ifdef SWCO_NO_FP_CONTROL
enum { AT_ENTRY = FE_DOWNWARD, AFTER_YIELD = FE_UPWARD };
#else
enum { AT_ENTRY = FE_TONEAREST, AFTER_YIELD = FE_DOWNWARD };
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
