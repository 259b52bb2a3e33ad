// unwind.tables
#include "unwinder.h"

#include <malloc.h>

int main() {
    mallopt(M_PERTURB, 0x5a); // The stack is not zeroed, as after any free.
    conclude_on(SIGSEGV, true, junk_backtrace);
    create([] {
        take_backtrace();
        conclude(false, junk_backtrace);
    });
    resume();
}
