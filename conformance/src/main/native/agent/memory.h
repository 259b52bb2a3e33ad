/* The agent stands in for malloc and mmap, to dirty, fence, count and fail what the subject gets.
 */
#ifndef SCA_MEMORY_H
#define SCA_MEMORY_H

#include "program.h"

/* Above what a creation allocated lies a wide fence, too slow to read whole at every step. */
enum { SCA_FENCE_BYTES = 128, SCA_WIDE_FENCE_BYTES = 4096 };

/* The orders are those of Observation.Damaged in the harness. */
enum sca_damage { SCA_ABOVE, SCA_BELOW, SCA_AFTER_FREE, SCA_BAD_FREE, SCA_NO_SIGNAL_ROOM };
enum sca_origin { SCA_FROM_ELSEWHERE, SCA_FROM_CREATION };

struct sca_region {
    word start, size;
    enum sca_origin origin;
};

static inline bool sca_contains(struct sca_region region, word address) {
    return address - region.start < region.size;
}

/* fences.c */
extern enum sca_origin sca_current_origin;
extern word sca_memory_watch;
void sca_lock_memory(void);
void sca_unlock_memory(void);
void sca_fill(word start, size_t bytes, word junk);
/* Ends the schedule if, while memory is watched, the bytes no longer hold `junk`. */
void sca_expect(word start, size_t bytes, word junk, enum sca_damage damage,
                struct sca_region region);
void sca_record_damage(enum sca_damage damage, struct sca_region region, word address);
_Noreturn void sca_report_damage(enum sca_damage damage, struct sca_region region, word address);

/* heap.c */
void *sca_allocate(size_t size, size_t alignment, size_t offset);
struct sca_region sca_block_at(word address);
void sca_note_protected(word address);
void sca_note_stack_block(word sp);
bool sca_heap_holds_copy(const volatile word *original, const word *words, size_t count);
void sca_check_heap(size_t reach);
void sca_release_freed(void);
word sca_heap_bytes(void);

/* mappings.c */
void sca_simulate(const struct sca_program *program);
size_t sca_page_size(void);
struct sca_region sca_mapping_at(word address);
void sca_note_stack_mapping(word sp);
void sca_check_mappings(size_t reach);
word sca_mapped_bytes(void);
bool sca_call_was_failed(void);

/* stepper.c: the stand-ins are not the subject's code, and are not stepped through. */
bool sca_pause_stepping(void);
void sca_resume_stepping(bool paused);

/* glibc's own allocator */
void *__libc_memalign(size_t alignment, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

#endif
