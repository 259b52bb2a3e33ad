// guard.private, and with it the other guard checks
#include "library.h"

static const char *const finding = "an overflow wrote to another heap block without a fault";
static volatile char *neighbours_last_byte;

static void recurse(int depth) {
    volatile char frame[256];
    for (volatile char &byte : frame) {
        byte = 1;
    }
    if (*neighbours_last_byte != 0 || depth * sizeof frame > 2 * stack_bytes) {
        conclude(*neighbours_last_byte != 0, finding);
    }
    if (frame[0] == 1) {
        recurse(depth + 1);
    }
    frame[0] = 0;
}

int main() {
    conclude_on(SIGSEGV, false, finding);
    neighbours_last_byte = static_cast<char *>(std::calloc(1, stack_bytes)) + stack_bytes - 1;
    create([] { recurse(0); });
    resume();
}
