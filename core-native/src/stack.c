#define _DEFAULT_SOURCE 1
#include "stack.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "coroutine.h"
#include "tools.h"

enum {
    /* The most that a compiler's stack probes assume on any supported CPU. */
    GUARD_BYTES = 64 * 1024,
    /* Added to the size asked for, to hold the library's own frames. */
    OWN_FRAME_BYTES = 2048 + SWCO_BACKEND_STACK_USE,
    /* Tops at one page offset would all compete for the same few cache sets. */
    STAGGER_STEP = 128,
    STAGGER_BYTES = 2048,
    /* Linux's numbers, which older headers lack. */
    ADVICE_POPULATE_READ = 22,
    ADVICE_GUARD_INSTALL = 102,
};

static size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

/* Guard markers (Linux 6.13) do not split the mapping, so vm.max_map_count sets no limit. QEMU
 * accepts the advice and installs nothing, so it is believed only once a marker has faulted. */
static bool install_guard_markers(void *guard, size_t size) {
    static atomic_bool proven;
    if (madvise(guard, size, ADVICE_GUARD_INSTALL) != 0) {
        return false;
    }
    if (!proven && madvise(guard, size, ADVICE_POPULATE_READ) != 0 && errno == EFAULT) {
        proven = true;
    }
    return proven;
}

/* gcore cannot read a mapping that has a marker in it. */
static bool may_use_markers(void) {
    const char *choice = getenv("SWCO_GUARDS");
    return !choice || strcmp(choice, "mprotect") != 0;
}

static size_t next_stagger(void) {
    static SWCO_PER_THREAD size_t count;
    return count++ * STAGGER_STEP % STAGGER_BYTES;
}

swco_error swco_stack_map(struct swco_stack *stack, size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t guard = round_up(GUARD_BYTES, page);
    size_t body = round_up(size + OWN_FRAME_BYTES + STAGGER_BYTES, page);
    char *mapping = mmap(NULL, guard + body, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED) {
        return SWCO_ERROR_MEMORY;
    }
    /* The tools read memory that the process's map calls readable, and markers do not show there.
     */
    bool has_tools = swco_tools_present();
    bool marked = !has_tools && may_use_markers() && install_guard_markers(mapping, guard);
    if (!marked && mprotect(mapping, guard, PROT_NONE) != 0) {
        munmap(mapping, guard + body);
        return SWCO_ERROR_MEMORY;
    }
    *stack = (struct swco_stack){
        .thread_id = swco_thread_start(),
        .watched = has_tools || swco_backend_has_shadow_stack(),
        .span = {mapping + guard, body - next_stagger()},
        .mapping = mapping,
        .mapping_size = guard + body,
    };
    stack->tool_id = swco_tools_add_stack(stack->span);
    return SWCO_OK;
}

void swco_stack_unmap(struct swco_stack *stack) {
    swco_tools_remove_stack(stack->tool_id, stack->span);
    /* A hole among merged stacks needs one more mapping. If none is left, give back the pages. */
    if (munmap(stack->mapping, stack->mapping_size) != 0) {
        madvise(stack->mapping, stack->mapping_size, MADV_DONTNEED);
    }
}
