/* Creates and destroys through either kind of adapter. */
#include "adapter.h"
#include "memory.h"
#include "session.h"

#include <stdlib.h>
#include <string.h>

enum { CONTEXT_ALIGNMENT = 64 };

word sca_features(void) {
    return sca_adapter_functions();
}

bool sca_has_contexts(void) {
    return sc_context_switch != NULL;
}

static void *allocate(size_t size, size_t offset) {
    void *memory = sca_allocate(size, CONTEXT_ALIGNMENT, offset);
    if (memory == NULL) {
        sca_end(SCA_OUT_OF_MEMORY);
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
    SCA_OBSERVE(session, SCA_CREATED, (word)handle, (word)stack, sca_call_was_failed());
    if (handle == NULL) {
        sca_end(SCA_STOPPED);
    }
}

void sca_create_actor(struct sca_session *session) {
    const struct sca_step *step = sca_step_of(session);
    struct sca_actor *actor = &session->actors[step->target];
    void *argument = (void *)sca_value(session->salt, step->target, 0, SCA_SLOT_ARGUMENT);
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
        void *shared = step->stack == SCA_NONE ? NULL : session->shared_stacks[step->stack];
        actor->handle = sc_create(sca_probe_entry, argument, step->size, shared);
    }
    report_creation(session, actor->handle, actor->stack);
}

void sca_destroy_actor(struct sca_session *session) {
    struct sca_actor *actor = &session->actors[sca_step_of(session)->target];
    if (sca_has_contexts()) {
        free(actor->stack);
        free(actor->handle);
    } else {
        sc_destroy(actor->handle);
    }
    __libc_free(actor->shadow);
    *actor = (struct sca_actor){0};
}

void sca_open_stack(struct sca_session *session) {
    const struct sca_step *step = sca_step_of(session);
    sca_current_origin = SCA_FROM_CREATION;
    session->shared_stacks[step->target] = sc_shared_stack_create(step->size);
    report_creation(session, session->shared_stacks[step->target], NULL);
}

void sca_close_stack(struct sca_session *session) {
    sc_shared_stack_destroy(session->shared_stacks[sca_step_of(session)->target]);
}
