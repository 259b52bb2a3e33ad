/* The heap behind allocator/malloc.c and the stacks of contexts. A new block is full of junk and
 * lies between fences. A freed block gets other junk and is not reused until the schedule ends. The
 * table of blocks is outside the heap, where an overrun cannot reach it. */
#include "memory.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    MOST_BLOCKS = 1 << 18,
    BUCKETS = 1 << 12,
    DIRTY_END_BYTES = 12 * 1024, /* A stack's middle stays untouched, for speed. */
};

struct block {
    struct sca_region region;
    void *allocation; /* from glibc */
    void *base;
    size_t fence_above;
    size_t own_pages_bytes; /* if it shares no page, and can be made inaccessible once freed */
    enum { UNUSED, LIVE, FREED } state;
    bool has_protected_pages;
    struct block *next; /* in its bucket, or among the unused */
};

static struct block blocks[MOST_BLOCKS];
static struct block *blocks_end = blocks;
static struct block *unused;
static struct block *buckets[BUCKETS];
static uintptr_t live_bytes;

static struct block **bucket_of(uintptr_t start) {
    return &buckets[(start >> 4) % BUCKETS];
}

static size_t dirty_bytes(struct sca_region region) {
    return region.size < DIRTY_END_BYTES ? region.size : DIRTY_END_BYTES;
}

static void dirty(struct sca_region region, word junk) {
    size_t bytes = dirty_bytes(region);
    sca_fill(region.start, bytes, junk);
    if (bytes < region.size) {
        sca_fill(region.start + region.size - bytes, bytes, junk);
    }
}

static void check_block(const struct block *block, size_t reach) {
    struct sca_region region = block->region;
    uintptr_t end = region.start + region.size;
    sca_expect(region.start - SCA_FENCE_BYTES, SCA_FENCE_BYTES, SCA_JUNK_FENCE, SCA_BELOW, region);
    sca_expect(end, reach < block->fence_above ? reach : block->fence_above, SCA_JUNK_FENCE,
               SCA_ABOVE, region);
}

/* Junk alone can hide a read after free, because the library may take it for a harmless value. */
static void protect_own_pages(const struct block *block, int protection) {
    if (block->own_pages_bytes != 0) {
        sca_protect((uintptr_t)block->base, block->own_pages_bytes, protection);
    }
}

static bool watches_creation(enum sca_watch watch) {
    return sca_current_origin == SCA_FROM_CREATION && (sca_memory_watch & watch) != 0;
}

void *sca_allocate(size_t size, size_t alignment, size_t offset) {
    size_t lead = (alignment > SCA_FENCE_BYTES ? alignment : SCA_FENCE_BYTES) + offset;
    size_t above = watches_creation(SCA_WATCH_BOUNDS) ? SCA_WIDE_FENCE_BYTES : SCA_FENCE_BYTES;
    bool own_pages = watches_creation(SCA_WATCH_MEMORY);
    size_t unit = own_pages ? sca_page_size() : 1;
    size_t total = (lead + size + above + unit - 1) & ~(unit - 1);
    sca_lock_memory();
    /* Not __libc_memalign, which AddressSanitizer replaces though it leaves __libc_free. */
    uintptr_t slack = (alignment > unit ? alignment : unit) - 1;
    void *allocation = size < SIZE_MAX / 2 ? __libc_malloc(total + slack) : NULL;
    void *base = (void *)(((uintptr_t)allocation + slack) & ~slack);
    if (allocation == NULL) {
        sca_unlock_memory();
        errno = ENOMEM;
        return NULL;
    }
    if (unused == NULL && blocks_end == blocks + MOST_BLOCKS) {
        sca_end(SCA_OUT_OF_MEMORY);
    }
    struct block *block = unused != NULL ? unused : blocks_end++;
    unused = block->next;
    struct sca_region region = {(uintptr_t)base + lead, size, sca_current_origin};
    *block = (struct block){region,
                            allocation,
                            base,
                            above,
                            own_pages ? total : 0,
                            LIVE,
                            false,
                            *bucket_of(region.start)};
    *bucket_of(region.start) = block;
    live_bytes += size;
    sca_fill(region.start - SCA_FENCE_BYTES, SCA_FENCE_BYTES, SCA_JUNK_FENCE);
    sca_fill(region.start + size, above, SCA_JUNK_FENCE);
    dirty(region, SCA_JUNK_UNWRITTEN);
    sca_unlock_memory();
    return (void *)region.start;
}

static struct block **link_to(const void *memory) {
    struct block **link = bucket_of((uintptr_t)memory);
    while (*link != NULL && (*link)->region.start != (uintptr_t)memory) {
        link = &(*link)->next;
    }
    if (*link == NULL) {
        sca_report_damage(SCA_BAD_FREE, (struct sca_region){0}, (uintptr_t)memory);
    }
    return link;
}

void sca_free(void *memory) {
    if (memory == NULL) {
        return;
    }
    sca_lock_memory();
    struct block **link = link_to(memory);
    struct block *block = *link;
    *link = block->next;
    if (block->has_protected_pages) {
        uintptr_t first_page = block->region.start & ~(uintptr_t)(sca_page_size() - 1);
        sca_protect(first_page, block->region.start + block->region.size - first_page,
                    PROT_READ | PROT_WRITE);
    }
    if (__asan_unpoison_memory_region != NULL) {
        __asan_unpoison_memory_region(memory, block->region.size); /* of a context's last frames */
    }
    check_block(block, SCA_WIDE_FENCE_BYTES);
    dirty(block->region, SCA_JUNK_FREED);
    protect_own_pages(block, PROT_NONE);
    block->state = FREED;
    live_bytes -= block->region.size;
    sca_unlock_memory();
}

size_t sca_block_size(const void *memory) {
    sca_lock_memory();
    size_t size = memory != NULL ? (*link_to(memory))->region.size : 0;
    sca_unlock_memory();
    return size;
}

void sca_release_freed(void) {
    sca_lock_memory();
    for (struct block *block = blocks; block < blocks_end; block++) {
        if (block->state == FREED) {
            struct sca_region region = block->region;
            protect_own_pages(block, PROT_READ | PROT_WRITE);
            sca_expect(region.start, dirty_bytes(region), SCA_JUNK_FREED, SCA_AFTER_FREE, region);
            __libc_free(block->allocation);
            *block = (struct block){.state = UNUSED, .next = unused};
            unused = block;
        }
    }
    sca_unlock_memory();
}

void sca_explain_fault(uintptr_t address) {
    for (const struct block *block = blocks; block < blocks_end; block++) {
        if (block->state == FREED && sca_contains(block->region, address)) {
            sca_record_damage(SCA_AFTER_FREE, block->region, address);
        }
    }
}

void sca_check_heap(size_t reach) {
    sca_lock_memory();
    for (const struct block *block = blocks; block < blocks_end; block++) {
        if (block->state == LIVE) {
            check_block(block, reach);
        }
    }
    sca_unlock_memory();
}

static struct block *block_at(uintptr_t address) {
    for (struct block *block = blocks; block < blocks_end; block++) {
        if (block->state == LIVE && sca_contains(block->region, address)) {
            return block;
        }
    }
    return NULL;
}

struct sca_region sca_block_at(uintptr_t address) {
    const struct block *block = block_at(address);
    return block != NULL ? block->region : (struct sca_region){0};
}

void sca_note_protected(uintptr_t address) {
    struct block *block = block_at(address);
    if (block != NULL) {
        block->has_protected_pages = true;
    }
}

void sca_note_stack_block(uintptr_t sp) {
    struct block *block = block_at(sp);
    if (block != NULL) {
        block->region.origin = SCA_FROM_CREATION;
    }
}

bool sca_heap_holds_copy(const volatile word *original, const word *words, size_t count) {
    bool found = false;
    sca_lock_memory();
    for (const struct block *block = blocks; block < blocks_end && !found; block++) {
        if (block->state != LIVE || block->has_protected_pages ||
            sca_contains(block->region, (uintptr_t)original)) {
            continue;
        }
        const word *held = (const word *)block->region.start;
        for (size_t i = 0; (i + count) * sizeof(word) <= block->region.size && !found; i++) {
            found = held[i] == words[0] && memcmp(held + i, words, count * sizeof(word)) == 0;
        }
    }
    sca_unlock_memory();
    return found;
}

word sca_heap_bytes(void) {
    return live_bytes;
}
