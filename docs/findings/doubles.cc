// registers.float
#include "library.h"

static volatile double source;

// The compiler keeps `kept` in a callee-saved register, if the CPU has one.
__attribute__((noinline)) static double keep_across(void (*call)(), double value) {
    source = value;
    double kept = source * 2;
    call();
    return kept + source * 0;
}

int main() {
    create([] { keep_across(yield, 5); });
    conclude(keep_across(resume, 1) != 2, "the coroutine's double reached main");
}
