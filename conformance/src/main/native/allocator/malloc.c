/* The malloc family for the whole process, on top of agent/heap.c. It is left out of the link if
 * the subject brings an allocator. */
#include "adapter.h"
#include "memory.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum { FRESH_FROM_KERNEL_BYTES = 1 << 30, JUNK_AT_MOST_BYTES = 1 << 20 };

void sca_malloc_is_watched(void) {}

void free(void *memory) {
    sca_free(memory);
}

size_t malloc_usable_size(void *memory) {
    return sca_block_size(memory);
}

void *malloc(size_t size) {
    return sca_allocate(size, _Alignof(max_align_t), 0);
}

void *calloc(size_t count, size_t size) {
    size_t bytes = 0;
    void *memory = sca_allocate(__builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes,
                                _Alignof(max_align_t), 0);
    if (memory != NULL && bytes >= FRESH_FROM_KERNEL_BYTES) {
        /* Only the ends hold junk, and touching the rest would pass the memory limit. */
        memset((char *)memory + bytes - JUNK_AT_MOST_BYTES, 0, JUNK_AT_MOST_BYTES);
        bytes = JUNK_AT_MOST_BYTES;
    }
    return memory != NULL ? memset(memory, 0, bytes) : NULL;
}

void *realloc(void *old, size_t size) {
    void *memory = sca_allocate(size, _Alignof(max_align_t), 0);
    if (memory != NULL && old != NULL) {
        size_t old_size = malloc_usable_size(old);
        memcpy(memory, old, old_size < size ? old_size : size);
        free(old);
    }
    return memory;
}

void *memalign(size_t alignment, size_t size) {
    return sca_allocate(size, alignment, 0);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return sca_allocate(size, alignment, 0);
}

int posix_memalign(void **memory, size_t alignment, size_t size) {
    *memory = sca_allocate(size, alignment, 0);
    return *memory != NULL ? 0 : ENOMEM;
}

void *valloc(size_t size) {
    return sca_allocate(size, sca_page_size(), 0);
}

void *pvalloc(size_t size) {
    return valloc((size + sca_page_size() - 1) & ~(sca_page_size() - 1));
}
