// unwind.frame-pointers
#include "library.h"

#include <cstdint>
#include <malloc.h>

// The caller's frame pointer, which a function saves beside its return address.
static std::uintptr_t link_of(std::uintptr_t frame) {
#ifdef __riscv
    frame -= 16;
#endif
    return *reinterpret_cast<std::uintptr_t *>(frame);
}

static void walk() {
    auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    const std::uintptr_t beyond_stack = frame + stack_bytes;
    std::uintptr_t link = link_of(frame);
    while (frame < link && link < beyond_stack) {
        frame = link;
        link = link_of(frame);
    }
    std::printf("the last link is %p\n", reinterpret_cast<void *>(link));
    conclude(link != 0, "the chain of frames ends in a link that is neither a frame nor 0");
}

int main() {
    mallopt(M_PERTURB, 0x5a); // The stack is not zeroed, as after any free.
    create(walk);
    resume();
}
