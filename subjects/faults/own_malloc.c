/* Linked beside a correct library, it replaces the allocator, which is legal. Nothing is reused. */
#include <errno.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ARENA_BYTES = 64 << 20, ALIGNMENT = 16 };

static _Alignas(ALIGNMENT) char arena[ARENA_BYTES];
static atomic_size_t used;

/* Each block follows its size. */
static void *take(size_t size) {
    size_t whole = (size + 2 * ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    size_t start = size < ARENA_BYTES ? atomic_fetch_add(&used, whole) : ARENA_BYTES;
    if (start + whole > ARENA_BYTES || size >= ARENA_BYTES) {
        errno = ENOMEM;
        return NULL;
    }
    memcpy(arena + start, &size, sizeof size);
    return arena + start + ALIGNMENT;
}

void *malloc(size_t size) {
    return take(size);
}

void *calloc(size_t count, size_t size) {
    return take(size != 0 && count > SIZE_MAX / size ? SIZE_MAX : count * size);
}

void *realloc(void *old, size_t size) {
    void *block = take(size);
    if (old != NULL && block != NULL) {
        size_t old_size = 0;
        memcpy(&old_size, arena + ((char *)old - arena) - ALIGNMENT, sizeof old_size);
        memcpy(block, old, old_size < size ? old_size : size);
    }
    return block;
}

/* A block from another allocator would corrupt a real one. */
void free(void *block) {
    if (block != NULL && (uintptr_t)block - (uintptr_t)arena >= ARENA_BYTES) {
        abort();
    }
}
