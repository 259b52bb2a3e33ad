/* What the heap and the mappings share: junk, its checking, and one lock. */
#include "memory.h"
#include "traps.h"

#include <sched.h>
#include <string.h>

enum sca_origin sca_current_origin;
word sca_memory_watch;
static atomic_flag locked = ATOMIC_FLAG_INIT;
static bool paused_by_holder;

void sca_lock_memory(void) {
    bool paused = sca_pause_stepping();
    while (atomic_flag_test_and_set_explicit(&locked, memory_order_acquire)) {
        sched_yield();
    }
    paused_by_holder = paused;
}

void sca_unlock_memory(void) {
    bool paused = paused_by_holder;
    atomic_flag_clear_explicit(&locked, memory_order_release);
    sca_resume_stepping(paused);
}

void sca_fill(uintptr_t start, size_t bytes, word junk) {
    memset((void *)start, (unsigned char)junk, bytes);
}

void sca_record_damage(enum sca_damage damage, struct sca_region region, uintptr_t address) {
    SCA_RECORD(SCA_DAMAGED, 0, sca_mailbox->summary.step, damage, region.origin, region.start,
               region.size, address);
}

void sca_report_damage(enum sca_damage damage, struct sca_region region, uintptr_t address) {
    sca_record_damage(damage, region, address);
    sca_end(SCA_STOPPED);
}

void sca_expect(uintptr_t start, size_t bytes, word junk, enum sca_damage damage,
                struct sca_region region) {
    bool bounds = damage != SCA_AFTER_FREE && region.origin == SCA_FROM_CREATION;
    if (!(sca_memory_watch & (bounds ? SCA_WATCH_BOUNDS : SCA_WATCH_MEMORY))) {
        return;
    }
    size_t intact = 0;
    for (word found = 0; intact + sizeof found <= bytes; intact += sizeof found) {
        memcpy(&found, (const void *)(start + intact), sizeof found);
        if (found != junk) {
            break;
        }
    }
    for (; intact < bytes; intact++) {
        if (*(const unsigned char *)(start + intact) != (unsigned char)junk) {
            sca_report_damage(damage, region, start + intact);
        }
    }
}
