// unwind.switch. Under QEMU, set QEMU_SINGLESTEP=1 (QEMU_ONE_INSN_PER_TB=1 from 8.1 on), or signals
// arrive only between blocks of instructions.
#include "unwinder.h"

#include <malloc.h>
#include <unistd.h>

static volatile int samples;

static void sample(int) {
    take_backtrace();
    samples = samples + 1;
    ualarm(50, 0);
}

int main() {
    mallopt(M_PERTURB, 0x5a);
    conclude_on(SIGSEGV, true, junk_backtrace);
    create([] {
        for (;;) {
            yield();
        }
    });
    resume();
    std::signal(SIGALRM, sample);
    sample(0);
    while (samples < 20000) {
        resume();
    }
    conclude(false, junk_backtrace);
}
