/* The rest of the malloc family, on top of heap.c. */
#include "memory.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

void *malloc(size_t size) {
    return sca_allocate(size, _Alignof(max_align_t), 0);
}

void *calloc(size_t count, size_t size) {
    size_t bytes = 0;
    void *memory = sca_allocate(__builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes,
                                _Alignof(max_align_t), 0);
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
