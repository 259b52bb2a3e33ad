// unwind.frame-pointers
#include "library.h"

#include <cstdint>
#include <malloc.h>

// On x86-64 and AArch64 a frame pointer leads to the caller's frame pointer.
static void walk() {
    auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    const std::uintptr_t beyond_stack = frame + stack_bytes;
    std::uintptr_t link = *reinterpret_cast<std::uintptr_t *>(frame);
    while (frame < link && link < beyond_stack) {
        frame = link;
        link = *reinterpret_cast<std::uintptr_t *>(frame);
    }
    std::printf("the last link is %#lx\n", link);
    conclude(link != 0, "the chain of frames ends in a link that is neither a frame nor 0");
}

int main() {
    mallopt(M_PERTURB, 0x5a); // The stack is not zeroed, as after any free.
    create(walk);
    resume();
}
