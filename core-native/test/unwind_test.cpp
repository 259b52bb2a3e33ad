#include <exception>
#include <unwind.h>

#include "check.h"

namespace {

void yield_inside_catch(void *arg) {
    CHECK(!std::current_exception());
    try {
        throw *static_cast<int *>(arg);
    } catch (int) {
        yield(nullptr);
        try {
            throw;
        } catch (int again) {
            CHECK(again == *static_cast<int *>(arg));
        }
    }
}

void interleave_catches(swco_shared *shared) {
    int numbers[] = {1, 2};
    swco *pair[] = {spawn(yield_inside_catch, &numbers[0], shared),
                    spawn(yield_inside_catch, &numbers[1], shared)};
    for (int turn = 0; turn < 4; turn++) {
        resume(pair[turn % 2], nullptr);
        CHECK(!std::current_exception());
    }
    for (swco *co : pair) {
        CHECK(swco_status(co) == SWCO_FINISHED);
        CHECK_OK(swco_destroy(co));
    }
}

struct YieldsWhenDestroyed {
    ~YieldsWhenDestroyed() {
        yield(nullptr);
        CHECK(std::uncaught_exceptions() == 1);
    }
};

void yield_while_unwinding(void *arg) {
    try {
        YieldsWhenDestroyed local;
        throw *static_cast<int *>(arg);
    } catch (int number) {
        CHECK(number == *static_cast<int *>(arg));
    }
}

_Unwind_Reason_Code count_frame(_Unwind_Context * /*context*/, void *count) {
    CHECK(++*static_cast<int *>(count) < 8);
    return _URC_NO_REASON;
}

void walk_the_stack(void * /*arg*/) {
    int frames = 0;
    _Unwind_Reason_Code end = _Unwind_Backtrace(count_frame, &frames);
#ifdef __ARM_EABI_UNWINDER__
    /* libgcc ends every EHABI walk so, a thread's too, and leaves out the outermost frame. */
    CHECK(end == _URC_FAILURE && frames >= 1);
#else
    CHECK(end == _URC_END_OF_STACK && frames >= 2);
#endif
}

} // namespace

TEST(a_caught_exception_stays_with_its_coroutine) {
    interleave_catches(nullptr);
    swco_shared *shared = new_pool(1);
    interleave_catches(shared);
    CHECK_OK(swco_shared_destroy(shared));
}

TEST(an_exception_in_flight_stays_with_its_coroutine) {
    int numbers[] = {1, 2};
    swco *pair[] = {spawn(yield_while_unwinding, &numbers[0], nullptr),
                    spawn(yield_while_unwinding, &numbers[1], nullptr)};
    for (int turn = 0; turn < 4; turn++) {
        resume(pair[turn % 2], nullptr);
        CHECK(std::uncaught_exceptions() == 0);
    }
    for (swco *co : pair) {
        CHECK_OK(swco_destroy(co));
    }
}

TEST(a_backtrace_ends_inside_the_coroutine) {
    swco *co = spawn(walk_the_stack, nullptr, nullptr);
    resume(co, nullptr);
    CHECK_OK(swco_destroy(co));
}
