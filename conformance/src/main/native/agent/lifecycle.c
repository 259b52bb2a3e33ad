/* Creates and destroys through either kind of adapter. */
#include "adapter.h"
#include "memory.h"
#include "session.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { CONTEXT_ALIGNMENT = 64, REFUSALS = 32 };

bool sca_has_contexts(void) {
    return sc_context_switch != NULL;
}

static void *allocate(size_t size, size_t offset) {
    void *memory = sca_allocate(size, CONTEXT_ALIGNMENT, offset);
    if (memory == NULL) {
        sca_fail("allocate a context or its stack", ENOMEM);
    }
    return memory;
}

static void *new_context(void) {
    return memset(allocate(SC_CONTEXT_BYTES, 0), 0, SC_CONTEXT_BYTES);
}

void *sca_begin_thread(void) {
    if (sc_thread_init != NULL) {
        sc_thread_init();
    }
    return sca_has_contexts() ? new_context() : NULL;
}

static void report_creation(struct sca_session *session, const void *handle, const void *stack) {
    sca_current_origin = SCA_FROM_ELSEWHERE;
    SCA_OBSERVE(session, SCA_CREATED, (uintptr_t)handle, (uintptr_t)stack, sca_call_was_failed());
    if (handle == NULL) {
        sca_end(SCA_STOPPED);
    }
}

static void *ask_library(const struct sca_session *session, void *argument) {
    const struct sca_step *step = sca_step_of(session);
    if (step->operation == SCA_OPEN_STACK) {
        return sc_shared_stack_create(step->size);
    }
    void *shared = step->stack == SCA_NONE ? NULL : session->shared_stacks[step->stack];
    return sc_create(sca_probe_entry, argument, step->size, shared);
}

static word held_bytes(void) {
    return sca_heap_bytes() + sca_mapped_bytes() + sca_shadow_bytes;
}

/* While refusals are watched, asks again and again with the same call failing. Only the second half
 * is measured, because a library may keep what it set up at first. */
static void *create(const struct sca_session *session, void *argument) {
    word nth = sca_calls_until_failure();
    void *handle = ask_library(session, argument);
    if (!sca_watches(session, SCA_WATCH_REFUSALS) || !sca_call_was_failed()) {
        return handle;
    }
    word halfway = 0;
    for (int i = 0; i < REFUSALS && handle == NULL; i++) {
        if (i == REFUSALS / 2) {
            halfway = held_bytes();
        }
        sca_mailbox->progress++;
        sca_fail_nth_call(nth);
        handle = ask_library(session, argument);
    }
    if (handle == NULL) {
        SCA_OBSERVE(session, SCA_COMPARED, SCA_STATE_HELD_BYTES, halfway, held_bytes());
    }
    return handle;
}

void sca_create_actor(struct sca_session *session) {
    const struct sca_step *step = sca_step_of(session);
    struct sca_actor *actor = &session->actors[step->target];
    void *argument =
        (void *)(uintptr_t)sca_value(session->lane, step->target, 0, SCA_SLOT_ARGUMENT);
    if (step->target >= session->actor_count) {
        session->actor_count = step->target + 1;
    }
    actor->shared = step->stack;
    sca_current_origin = SCA_FROM_CREATION;
    if (sca_has_contexts()) {
        actor->handle = new_context();
        actor->stack = allocate(step->size, step->detail);
        sc_context_make(actor->handle, actor->stack, step->size, sca_probe_entry, argument);
    } else {
        actor->handle = create(session, argument);
    }
    report_creation(session, actor->handle, actor->stack);
}

void sca_destroy_actor(struct sca_session *session) {
    struct sca_actor *actor = &session->actors[sca_step_of(session)->target];
    if (sca_has_contexts()) {
        sca_free(actor->stack);
        sca_free(actor->handle);
    } else {
        sc_destroy(actor->handle);
    }
    __libc_free(actor->shadow);
    *actor = (struct sca_actor){0};
}

void sca_open_stack(struct sca_session *session) {
    const struct sca_step *step = sca_step_of(session);
    sca_current_origin = SCA_FROM_CREATION;
    session->shared_stacks[step->target] = create(session, NULL);
    report_creation(session, session->shared_stacks[step->target], NULL);
}

void sca_close_stack(struct sca_session *session) {
    sc_shared_stack_destroy(session->shared_stacks[sca_step_of(session)->target]);
}
