// Built with SWCO_INLINE_SWITCH, and as C++, where the header must compile too.
#include <cfenv>
#include <initializer_list>
#include <stdexcept>

#include "check.h"

#ifndef swco_resume
#error "the switch is not inlined"
#endif

namespace {

void count_up(void *) {
    double half = 0.5;
    for (long sum = 0;; half += 1) {
        sum += reinterpret_cast<long>(
            swco_yield(reinterpret_cast<void *>(sum + static_cast<long>(half))).value);
    }
}

// By arithmetic, because on x86 fegetround reads only the x87 control word.
bool rounds_upward() {
    volatile double tiny = 1e-30;
    volatile double sum = 1 + tiny;
    return sum > 1;
}

void round_upward(void *) {
    std::fesetround(FE_UPWARD);
    swco_yield(nullptr);
    CHECK(rounds_upward());
}

void yield_in_catch(void *) {
    try {
        throw std::runtime_error("mine");
    } catch (const std::exception &) {
        swco_yield(nullptr);
        CHECK(std::current_exception() != nullptr);
    }
}

} // namespace

TEST(values_and_locals_cross_both_kinds_of_switch) {
    swco *co = spawn(count_up, nullptr, nullptr);
    CHECK(swco_resume(co, nullptr).value == nullptr);
    for (long turn = 1; turn < 100; turn++) {
        void *ten = reinterpret_cast<void *>(10);
        void *got = turn % 3 == 0 ? resume(co, ten) : swco_resume(co, ten).value;
        CHECK(reinterpret_cast<long>(got) == 11 * turn);
    }
    CHECK_OK(swco_destroy(co));
}

TEST(misuse_is_still_refused) {
    swco *co = spawn(return_at_once, nullptr, nullptr);
    CHECK(swco_yield(nullptr).error == SWCO_ERROR_NO_COROUTINE);
    CHECK(swco_resume(nullptr, nullptr).error == SWCO_ERROR_ARGUMENT);
    CHECK_OK(swco_resume(co, nullptr).error);
    CHECK(swco_resume(co, nullptr).error == SWCO_ERROR_FINISHED);
    CHECK_OK(swco_destroy(co));
}

TEST(rounding_and_exceptions_stay_with_their_coroutine) {
    for (swco_entry entry : {round_upward, yield_in_catch, round_upward, yield_in_catch}) {
#ifdef __x86_64__
        swco_thread.always_loads_mxcsr ^= entry == round_upward; // each way once
#endif

        swco *co = spawn(entry, nullptr, nullptr);
        swco_resume(co, nullptr);
#ifndef SWCO_NO_FP_CONTROL
        CHECK(!rounds_upward() && std::fegetround() == FE_TONEAREST);
#endif
        CHECK(std::current_exception() == nullptr);
        swco_resume(co, nullptr);
        CHECK(swco_status(co) == SWCO_FINISHED);
        CHECK_OK(swco_destroy(co));
        std::fesetround(FE_TONEAREST);
    }
}
