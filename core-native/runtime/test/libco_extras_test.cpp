// libco's other headers, its environment and its floating-point modes.
#include <co_routine_specific.h> // first, as libco's users write it

#include <cfenv>
#include <co_closure.h>
#include <co_comm.h>
#include <co_epoll.h>
#include <co_routine_inner.h>
#include <coctx.h>
#include <cstdlib>
#include <string>

#include "support.h"

namespace {

struct Tally {
    int count;
};
CO_ROUTINE_SPECIFIC(Tally, tally);

int unfinished;

void run_two(pfn_co_routine_t entry) {
    stCoRoutine_t *both[2];
    const char *names[] = {"a", "b"};
    unfinished = 2;
    for (int i = 0; i < 2; i++) {
        CHECK(co_create(&both[i], nullptr, entry, const_cast<char *>(names[i])) == 0);
        co_resume(both[i]);
    }
    co_eventloop(co_get_epoll_ct(), [](void *) { return unfinished ? 0 : -1; }, nullptr);
    co_release(both[0]);
    co_release(both[1]);
}

void *keep_own_values(void *arg) {
    const char *name = static_cast<char *>(arg);
    co_enable_hook_sys();
    CHECK(tally->count == 0 && getenv("OWN") == nullptr && setenv("OWN", name, 0) == 0);
    CHECK(setenv("OWN", "other", 0) == 0 && setenv("COMMON", name, 1) == 0);
    tally->count = *name;
    poll(nullptr, 0, 1);
    CHECK(tally->count == *name && std::string(getenv("OWN")) == name &&
          std::string(getenv("COMMON")) == "b");
    CHECK(unsetenv("OWN") == 0 && getenv("OWN") == nullptr);
    unfinished--;
    return nullptr;
}

void each_coroutine_has_its_variables_and_environment() {
    const char *own[] = {"OWN"};
    co_set_env_list(own, 1);
    tally->count = 7;
    CHECK(setenv("OWN", "process", 1) == 0);
    run_two(keep_own_values);
    CHECK(tally->count == 7 && std::string(getenv("OWN")) == "process");
}

void *hold_the_mutex(void *name) {
    static clsCoMutex mutex;
    clsSmartLock lock(&mutex);
    note(static_cast<char *>(name));
    co_poll(co_get_epoll_ct(), nullptr, 0, 1);
    note(static_cast<char *>(name));
    unfinished--;
    return nullptr;
}

void *expect_upward(void *) {
    CHECK(std::fegetround() == FE_UPWARD);
    unfinished--;
    return nullptr;
}

void closures_copy_values_and_share_references() {
    int total = 0;
    std::string text = "x";
    int step = 5;
    co_ref(shared, total, text);
    co_func(add, shared, step) {
        shared.total += step;
        shared.text += "y";
    }
    co_func_end;
    stCoClosure_t *closure = new add(shared, step);
    step = 100;
    closure->exec();
    delete closure;
    CHECK(total == 5 && text == "xy");
}

} // namespace

int main() {
    each_coroutine_has_its_variables_and_environment();
    run_two(hold_the_mutex);
    expect_notes("a a b b");
    closures_copy_values_and_share_references();
    std::fesetround(FE_UPWARD);
    run_two(expect_upward);
}
