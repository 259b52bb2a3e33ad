// fp.isolation
#include "library.h"

#include <cfenv>

// The vector unit's mode, where fegetround does not read it.
#if defined __i386__
static unsigned vector_mode() {
    unsigned mxcsr = 0;
    asm volatile("stmxcsr %0" : "=m"(mxcsr));
    return mxcsr & 0x6000;
}

static void change_vector_mode() {} // fesetround does it.
#elif defined __powerpc64__
static unsigned vector_mode() {
    __vector unsigned vscr;
    asm volatile("mfvscr %0" : "=v"(vscr));
    return vscr[0] & 0x10000;
}

static void change_vector_mode() {
    __vector unsigned vscr = {vector_mode() ^ 0x10000};
    asm volatile("mtvscr %0" : : "v"(vscr));
}
#else
static unsigned vector_mode() {
    return 0;
}

static void change_vector_mode() {}
#endif

int main() {
    unsigned before = vector_mode();
    create([] {
        std::fesetround(FE_UPWARD);
        change_vector_mode();
        yield();
    });
    resume();
    conclude(std::fegetround() != FE_TONEAREST || vector_mode() != before,
             "the coroutine's floating-point mode reached main");
}
