// alignment.entry
#include "library.h"

#include <cstddef>
#include <cstdint>

static const char finding[] = "a local in a coroutine is misaligned";

int main() {
    conclude_on(SIGBUS, true, finding);
    stack_bytes++;
    create([] {
        std::max_align_t local;
        auto address = reinterpret_cast<std::uintptr_t>(&local);
        asm("" : "+r"(address)); // The compiler would assume that it is aligned.
        conclude(address % alignof(std::max_align_t) != 0, finding);
    });
    resume();
}
