/* The tasks' records, and the contexts and stacks for a context adapter. */
#include "task.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A context begins inside a page and its stack ends there, so that a small context and a shallow
 * stack touch one page between them. The place varies, or all would compete for a few cache sets.
 */
enum { FIRST_OFFSET = 1024, OFFSETS = 32, CACHE_LINE = 64 };

bool scb_has_contexts;
_Alignas(64) char scb_root[SC_CONTEXT_BYTES];

void scb_begin(void) {
    scb_has_contexts = sc_context_make != NULL;
    if (sc_thread_init != NULL) {
        sc_thread_init();
    }
}

static void give_contexts(struct scb_task *tasks, size_t count) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t stride = SCB_PRIVATE_BYTES + FIRST_OFFSET + OFFSETS * CACHE_LINE + SC_CONTEXT_BYTES;
    stride += page - stride % page;
    char *memory = sca_reserve(count * stride, MAP_PRIVATE);
    /* Huge pages would charge the subject for the untouched stacks between. */
    madvise(memory, count * stride, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < count; i++) {
        size_t offset = FIRST_OFFSET + i % OFFSETS * CACHE_LINE;
        tasks[i].handle = memory + i * stride + SCB_PRIVATE_BYTES + offset;
    }
}

struct scb_task *scb_allocate(size_t count, size_t live_bytes) {
    struct scb_task *tasks = sca_reserve(count * sizeof *tasks, MAP_PRIVATE);
    for (size_t i = 0; i < count; i++) {
        tasks[i] = (struct scb_task){.tag = i + 1, .live_words = live_bytes / sizeof(word)};
    }
    if (scb_has_contexts) {
        give_contexts(tasks, count);
    }
    return tasks;
}

void scb_recycle(struct scb_task *task) {
    if (scb_has_contexts) {
        memset(task->handle, 0, SC_CONTEXT_BYTES);
    }
}
