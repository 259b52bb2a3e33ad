// thread.migration
#include "library.h"

#include <atomic>
#include <thread>

static const char *const finding = "a yield on the second thread went back to the first's resume";
static std::atomic<bool> yielded_once;

int main() {
    set_up_thread();
    create([] {
        yield();
        yield();
    });
    std::thread([] {
        set_up_thread();
        while (!yielded_once) {
        }
        resume();
        conclude(false, finding);
    }).detach();

    resume();
    if (yielded_once) {
        conclude(true, finding);
    }
    // No calls from here on: they would overwrite the frames that a wrong yield returns through.
    for (yielded_once = true; yielded_once;) {
    }
}
