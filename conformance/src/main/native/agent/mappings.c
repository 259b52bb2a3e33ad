/* mmap and the related calls for the whole process: they keep a list of anonymous mappings, put a
 * fence above each, follow the rules of a simulated page size, and fail on request. */
#include "memory.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_MAPPINGS = 1 << 16 };

struct mapping {
    struct sca_region region;
    size_t fence_bytes;
};

word sca_shadow_bytes;
static struct mapping mappings[MOST_MAPPINGS];
static size_t mapping_count;
static word calls_until_failure;
static bool failed_a_call;

void sca_fail_nth_call(word nth) {
    calls_until_failure = nth;
}

word sca_calls_until_failure(void) {
    return calls_until_failure;
}

static uintptr_t whole_pages(uintptr_t bytes) {
    return (bytes + sca_page_size() - 1) & ~(uintptr_t)(sca_page_size() - 1);
}

static bool is_misaligned(const void *address) {
    bool misaligned = whole_pages((uintptr_t)address) != (uintptr_t)address;
    errno = misaligned ? EINVAL : errno;
    return misaligned;
}

bool sca_call_must_fail(void) {
    if (sca_current_origin != SCA_FROM_CREATION || calls_until_failure == 0) {
        return false;
    }
    if (--calls_until_failure != 0) {
        return false;
    }
    failed_a_call = true;
    errno = ENOMEM;
    return true;
}

static bool must_fail(void) {
    return !(sca_memory_watch & SCA_WATCH_SHADOW_STACKS) && sca_call_must_fail();
}

bool sca_call_was_failed(void) {
    return failed_a_call;
}

static void remember(struct mapping mapping) {
    if (mapping_count == MOST_MAPPINGS) {
        sca_end(SCA_OUT_OF_MEMORY);
    }
    mappings[mapping_count++] = mapping;
}

static void check_fence(const struct mapping *mapping, size_t reach) {
    if (mapping->fence_bytes != 0) {
        sca_expect(mapping->region.start + mapping->region.size, reach, SCA_JUNK_FENCE, SCA_ABOVE,
                   mapping->region);
    }
}

static void forget(uintptr_t start, uintptr_t end) {
    for (size_t i = mapping_count; i-- > 0;) {
        struct mapping old = mappings[i];
        uintptr_t old_end = old.region.start + old.region.size;
        if (end <= old.region.start || old_end <= start) {
            continue;
        }
        mappings[i] = mappings[--mapping_count];
        if (old.region.start < start) {
            remember((struct mapping){
                {old.region.start, start - old.region.start, old.region.origin}, 0});
        }
        if (end < old_end) {
            remember((struct mapping){{end, old_end - end, old.region.origin}, old.fence_bytes});
        } else if (old.fence_bytes != 0) {
            check_fence(&old, SCA_WIDE_FENCE_BYTES);
            syscall(SYS_munmap, old_end, old.fence_bytes);
        }
    }
}

/* A mapping at an address of the subject's choice belongs with the one that it touches. */
static void remember_placed(uintptr_t start, uintptr_t size) {
    for (struct mapping *other = mappings; other < mappings + mapping_count; other++) {
        if (sca_contains(other->region, start)) {
            return;
        }
        if (other->region.start == start + size) {
            other->region.start = start;
            other->region.size += size;
            return;
        }
    }
    remember((struct mapping){{start, size, sca_current_origin}, 0});
}

/* Gives back what lies around the first whole pages of a mapping that has a page to spare. */
static uintptr_t trimmed(uintptr_t base, uintptr_t size) {
    uintptr_t start = whole_pages(base);
    syscall(SYS_munmap, base, start - base);
    syscall(SYS_munmap, start + size, base + sca_page_size() - start);
    return start;
}

/* AddressSanitizer's own mmap and munmap, which in its newer releases clear the poison. */
__attribute__((weak)) __typeof__(mmap) __interceptor_mmap;
__attribute__((weak)) __typeof__(munmap) __interceptor_munmap;

static long map_anywhere(uintptr_t size, int protection, int flags) {
    size_t fence = (sca_memory_watch & SCA_WATCH_BOUNDS) ? sca_page_size() : 0;
    size_t slack = sca_simulates_page_size() ? sca_page_size() : 0;
    long base = (long)sca_system_mmap(NULL, size + fence + slack, protection, flags, -1, 0);
    if (base == -1) {
        return base;
    }
    uintptr_t start = slack != 0 ? trimmed((uintptr_t)base, size + fence) : (uintptr_t)base;
    if (fence != 0) {
        sca_protect(start + size, fence, PROT_READ | PROT_WRITE);
        sca_fill(start + size, SCA_WIDE_FENCE_BYTES, SCA_JUNK_FENCE);
    }
    remember((struct mapping){{start, size, sca_current_origin}, fence});
    return (long)start;
}

/* For a file or a hinted address, which the kernel may put in the middle of a simulated page. */
static long map_aligned(void *address, uintptr_t size, int protection, int flags, int descriptor,
                        off64_t offset) {
    long start = (long)sca_system_mmap(address, size, protection, flags, descriptor, offset);
    if (start == -1 || whole_pages((uintptr_t)start) == (uintptr_t)start) {
        return start;
    }
    syscall(SYS_munmap, start, size);
    long room = (long)sca_system_mmap(NULL, size + sca_page_size(), PROT_NONE,
                                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room == -1 ? room
                      : (long)sca_system_mmap((void *)trimmed((uintptr_t)room, size), size,
                                              protection, flags | MAP_FIXED, descriptor, offset);
}

void *mmap64(void *address, size_t size, int protection, int flags, int descriptor,
             off64_t offset) {
    if (__interceptor_mmap != NULL) {
        return __interceptor_mmap(address, size, protection, flags, descriptor, offset);
    }
    if (must_fail() || ((flags & MAP_FIXED) && is_misaligned(address))) {
        return MAP_FAILED;
    }
    uintptr_t pages = whole_pages(size);
    long start = 0;
    sca_lock_memory();
    if (address == NULL && (flags & MAP_ANONYMOUS) && pages != 0) {
        start = map_anywhere(pages, protection, flags);
    } else {
        start = map_aligned(address, pages, protection, flags, descriptor, offset);
        if (start != -1) {
            remember_placed((uintptr_t)start, pages);
        }
    }
    sca_unlock_memory();
    return (void *)start;
}

void *mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
    return mmap64(address, size, protection, flags, descriptor, offset);
}

int munmap(void *address, size_t size) {
    if (__interceptor_munmap != NULL) {
        return __interceptor_munmap(address, size);
    }
    if (is_misaligned(address)) {
        return -1;
    }
    sca_lock_memory();
    forget((uintptr_t)address, (uintptr_t)address + whole_pages(size));
    long result = syscall(SYS_munmap, address, whole_pages(size));
    sca_unlock_memory();
    return (int)result;
}

void *mremap(void *address, size_t old_size, size_t size, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    void *wanted = (flags & MREMAP_FIXED) ? va_arg(rest, void *) : NULL;
    va_end(rest);
    sca_lock_memory();
    long start = syscall(SYS_mremap, address, old_size, size, flags, wanted);
    if (start != -1) {
        forget((uintptr_t)address, (uintptr_t)address + whole_pages(old_size));
        remember_placed((uintptr_t)start, whole_pages(size));
    }
    sca_unlock_memory();
    return (void *)start;
}

static int change_pages(long call, void *address, size_t size, int how) {
    if (must_fail() || is_misaligned(address)) {
        return -1;
    }
    if (size == 0) {
        return 0; /* As Linux does; QEMU 7.2 refuses. */
    }
    sca_lock_memory();
    sca_note_protected((uintptr_t)address);
    long result = syscall(call, address, whole_pages(size), how);
    sca_unlock_memory();
    return (int)result;
}

int mprotect(void *address, size_t size, int protection) {
    return change_pages(SYS_mprotect, address, size, protection);
}

int madvise(void *address, size_t size, int advice) {
    return change_pages(SYS_madvise, address, size, advice);
}

static struct sca_region *region_at(uintptr_t address) {
    for (size_t i = 0; i < mapping_count; i++) {
        if (sca_contains(mappings[i].region, address)) {
            return &mappings[i].region;
        }
    }
    return NULL;
}

struct sca_region sca_mapping_at(uintptr_t address) {
    const struct sca_region *region = region_at(address);
    return region != NULL ? *region : (struct sca_region){0};
}

void sca_note_stack_mapping(uintptr_t sp) {
    struct sca_region *region = region_at(sp);
    if (region != NULL) {
        region->origin = SCA_FROM_CREATION;
    }
}

void sca_check_mappings(size_t reach) {
    sca_lock_memory();
    for (size_t i = 0; i < mapping_count; i++) {
        check_fence(&mappings[i], reach);
    }
    sca_unlock_memory();
}

word sca_mapped_bytes(void) {
    uintptr_t bytes = 0;
    for (size_t i = 0; i < mapping_count; i++) {
        bytes += mappings[i].region.size;
    }
    return bytes;
}
