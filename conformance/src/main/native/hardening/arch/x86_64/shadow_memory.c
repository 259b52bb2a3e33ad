/* The memory of emulated shadow stacks. As on hardware, ordinary code can read it and not write it:
 * the emulation writes through a second mapping. */
#include "shadow_memory.h"

#include "memory.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_STACKS = 4096, PAGE_BYTES = 4096 };

static struct shadow_stack {
    word start, bytes, writable;
} stacks[MOST_STACKS];
static size_t stack_count;

word sca_map_shadow_stack(word bytes) {
    if (stack_count == MOST_STACKS) {
        sca_end(SCA_OUT_OF_MEMORY);
    }
    long file = syscall(SYS_memfd_create, "shadow stack", 0);
    if (file < 0) {
        sca_fail("make an emulated shadow stack", errno);
    }
    syscall(SYS_ftruncate, file, bytes);
    long start = syscall(SYS_mmap, NULL, bytes, PROT_READ, MAP_SHARED, file, 0L);
    long writable = syscall(SYS_mmap, NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0L);
    syscall(SYS_close, file);
    if (start == -1 || writable == -1) {
        return 0;
    }
    stacks[stack_count++] = (struct shadow_stack){(word)start, bytes, (word)writable};
    sca_shadow_bytes += bytes;
    return (word)start;
}

/* A stack whose lowest page stays is kept whole. */
void sca_forget_shadow_stacks(word start, word bytes) {
    word end = (start + bytes + PAGE_BYTES - 1) & -(word)PAGE_BYTES;
    for (size_t i = stack_count; start % PAGE_BYTES == 0 && i-- > 0;) {
        struct shadow_stack *stack = &stacks[i];
        if (start <= stack->start && stack->start < end) {
            word gone = end - stack->start < stack->bytes ? end - stack->start : stack->bytes;
            syscall(SYS_munmap, stack->writable, gone);
            sca_shadow_bytes -= gone;
            *stack = gone == stack->bytes
                         ? stacks[--stack_count]
                         : (struct shadow_stack){stack->start + gone, stack->bytes - gone,
                                                 stack->writable + gone};
        }
    }
}

word *sca_shadow_slot(word address) {
    for (size_t i = 0; i < stack_count && address % sizeof(word) == 0; i++) {
        if (address - stacks[i].start < stacks[i].bytes) {
            return (word *)(stacks[i].writable + (address - stacks[i].start));
        }
    }
    return NULL;
}
