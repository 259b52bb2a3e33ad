// fp.isolation
#include "library.h"

#include <cfenv>

int main() {
    create([] {
        std::fesetround(FE_UPWARD);
        yield();
    });
    resume();
    conclude(std::fegetround() != FE_TONEAREST, "the coroutine's rounding mode reached main");
}
