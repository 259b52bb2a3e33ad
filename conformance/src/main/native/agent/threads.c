/* The threads of one schedule. They take turns, so that a run repeats exactly. */
#include "memory.h"
#include "session.h"

#include <errno.h>

enum { THREAD_STACK_BYTES = 2 << 20, ERRNO_WHILE_WAITING = 999 };

static void await_turn(struct sca_session *session, word thread) {
    while (sem_wait(&session->threads[thread].turn) != 0) {
    }
}

static void give_turn(struct sca_session *session, word thread) {
    session->thread = thread;
    sem_post(&session->threads[thread].turn);
}

void sca_run_root(struct sca_session *session, word id, void *context) {
    word control = sca_arch_control();
    struct sca_actor *root = &session->actors[id];
    *root = (struct sca_actor){.handle = context, .top = (uintptr_t)__builtin_frame_address(0)};
    sca_set_session(session);
    sca_arch_take_fixed(session->threads[id].fixed);
    if (sca_watches(session, SCA_WATCH_PROCESS)) {
        sca_note_signal_state(&session->threads[id]);
    }
    session->interpret(session, id);
    sca_arch_set_control(control);
    __libc_free(root->shadow);
    *root = (struct sca_actor){0};
}

void sca_run_new_root(struct sca_session *session, word id) {
    char signal_stack[SCA_SIGNAL_STACK_BYTES];
    sca_use_signal_stack(signal_stack);
    void *context = sca_begin_thread();
    sca_run_root(session, id, context);
    while (sca_is_interleaving()) {
        sca_begin_session(session->plan, session->lane, session->interpret);
        sca_run_root(session, id, context);
    }
    sca_free(context);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

pthread_t sca_start_thread(void *(*body)(void *), struct sca_session *session) {
    pthread_t id = 0;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    int error = pthread_create(&id, &attributes, body, session);
    if (error != 0) {
        sca_fail("start a thread", error);
    }
    pthread_attr_destroy(&attributes);
    return id;
}

static void *take_turns(void *data) {
    struct sca_session *session = data;
    word id = sca_step_of(session)->target;
    await_turn(session, id);
    sca_run_new_root(session, id);
    session->retired_thread = id;
    give_turn(session, 0);
    return NULL;
}

void sca_hand_over(struct sca_session *session) {
    word mine = session->thread;
    word theirs = sca_step_of(session)->target;
    if (!session->threads[theirs].started) {
        session->threads[theirs].started = true;
        session->threads[theirs].id = sca_start_thread(take_turns, session);
    }
    sca_set_errno(session, ERRNO_WHILE_WAITING);
    give_turn(session, theirs);
    await_turn(session, mine);
    if (sca_watches(session, SCA_WATCH_PROCESS)) {
        SCA_OBSERVE(session, SCA_COMPARED, SCA_STATE_WAITING_ERRNO, ERRNO_WHILE_WAITING, errno);
    }
    if (session->retired_thread != 0) {
        pthread_join(session->threads[session->retired_thread].id, NULL);
        session->retired_thread = 0;
    }
}
