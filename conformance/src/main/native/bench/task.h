/* One interface over both kinds of adapter. It is inlined: a wrapper that returned after a switch
 * would cost more than some switches do. */
#ifndef SCB_TASK_H
#define SCB_TASK_H

#include "../agent/adapter.h"

#define SCB_INLINE static inline __attribute__((always_inline))

/* The request, and the kind of the one record that answers it (Measure.java, BenchSubject.java).
 * WireProtocolIT fails if the two sides differ. */
enum scb_workload { SCB_SWITCHES, SCB_INEXACT_SWITCHES, SCB_LIVES, SCB_MEMORY };
struct scb_request {
    word workload, shared, tasks, live_bytes;
};
enum scb_answer { SCB_MEASURED = 1, SCB_REFUSED, SCB_WRONG_SUM };

enum { SCB_PRIVATE_BYTES = 64 * 1024, SCB_SHARED_BYTES = 128 * 1024 };

struct scb_task {
    void *handle; /* the coroutine, or the context */
    word tag;
    size_t live_words;
};

extern bool scb_has_contexts;
extern char scb_root[SC_CONTEXT_BYTES];

/* Ends the request with this answer. */
_Noreturn void scb_answer(enum scb_answer answer, word amount, word operations);

/* Comes before any other use of the adapter. */
void scb_begin(void);
/* Tasks that are not yet created, each with a tag of its own. */
struct scb_task *scb_allocate(size_t count, size_t live_bytes);
/* Makes a finished task's context fit for another scb_create. */
void scb_recycle(struct scb_task *task);

/* `alive` is how many tasks exist already. */
SCB_INLINE void scb_create(struct scb_task *task, sc_entry entry, void *shared, size_t alive) {
    if (scb_has_contexts) {
        char *stack = (char *)task->handle - SCB_PRIVATE_BYTES;
        sc_context_make(task->handle, stack, SCB_PRIVATE_BYTES, entry, task);
        return;
    }
    task->handle = sc_create(entry, task, shared ? SCB_SHARED_BYTES : SCB_PRIVATE_BYTES, shared);
    if (task->handle == NULL) {
        scb_answer(SCB_REFUSED, alive, 0);
    }
}

SCB_INLINE void scb_resume(const struct scb_task *task) {
    if (scb_has_contexts) {
        sc_context_switch(scb_root, task->handle);
    } else {
        sc_resume(task->handle);
    }
}

SCB_INLINE void scb_yield(const struct scb_task *task) {
    if (scb_has_contexts) {
        sc_context_switch(task->handle, scb_root);
    } else {
        sc_yield();
    }
}

#endif
