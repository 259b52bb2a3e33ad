/* The agent replaces malloc and mmap. It fills new memory with junk, puts fences (bytes that must
 * not change) around it, counts it, and makes calls fail on request.
 *
 * The files are listed from the lowest layer up. */
#ifndef SCA_MEMORY_H
#define SCA_MEMORY_H

#include "plan.h"

/* What a creation allocates gets a wide fence above it. Most steps check only its start. */
enum { SCA_FENCE_BYTES = 128, SCA_WIDE_FENCE_BYTES = 4096 };

enum sca_origin { SCA_FROM_ELSEWHERE, SCA_FROM_CREATION };

struct sca_region {
    uintptr_t start, size;
    enum sca_origin origin;
};

static inline bool sca_contains(struct sca_region region, uintptr_t address) {
    return address - region.start < region.size;
}

/* pages.c */
void sca_simulate_page_size(size_t bytes);
bool sca_simulates_page_size(void);
size_t sca_page_size(void);
/* mprotect, for a change that the agent itself needs. */
void sca_protect(uintptr_t start, size_t bytes, int protection);

/* fences.c */
extern enum sca_origin sca_current_origin;
extern word sca_memory_watch;
void sca_lock_memory(void);
void sca_unlock_memory(void);
void sca_fill(uintptr_t start, size_t bytes, word junk);
/* Ends the schedule if, while memory is watched, the bytes no longer hold `junk`. */
void sca_expect(uintptr_t start, size_t bytes, word junk, enum sca_damage damage,
                struct sca_region region);
void sca_record_damage(enum sca_damage damage, struct sca_region region, uintptr_t address);
_Noreturn void sca_report_damage(enum sca_damage damage, struct sca_region region,
                                 uintptr_t address);

/* heap.c */
void *sca_allocate(size_t size, size_t alignment, size_t offset);
void sca_free(void *memory);
size_t sca_block_size(const void *memory);
struct sca_region sca_block_at(uintptr_t address);
void sca_note_protected(uintptr_t address);
void sca_note_stack_block(uintptr_t sp);
bool sca_heap_holds_copy(const volatile word *original, const word *words, size_t count);
void sca_check_heap(size_t reach);
void sca_release_freed(void);
word sca_heap_bytes(void);

/* mappings.c */
void sca_fail_nth_call(word nth); /* counted from 1, during creation only */
word sca_calls_until_failure(void);
struct sca_region sca_mapping_at(uintptr_t address);
void sca_note_stack_mapping(uintptr_t sp);
void sca_check_mappings(size_t reach);
word sca_mapped_bytes(void);
extern word sca_shadow_bytes;  /* kept by the emulation of shadow stacks, if there is one */
bool sca_call_must_fail(void); /* counts a call */
bool sca_call_was_failed(void);

/* AddressSanitizer's, if it is there */
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t size);
__attribute__((weak)) extern int __asan_option_detect_stack_use_after_return;

/* glibc's own allocator */
void *__libc_malloc(size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

#endif
