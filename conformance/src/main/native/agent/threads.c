/* Runs a program on its threads. The threads of one schedule take turns, so that a run repeats
 * exactly; lanes are whole copies of a schedule that really run at once. */
#include "memory.h"
#include "session.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum { THREAD_STACK_BYTES = 2 << 20, KEPT_HEAP_BYTES = 32 << 20 };

static struct sca_session sessions[SCA_LANES];
static _Thread_local struct sca_session *lane_session;
static pthread_barrier_t lanes_ready;

/* One lane needs no thread pointer, which the subject may have broken. */
SCA_NOINLINE struct sca_session *sca_session(void) {
    __asm__ volatile("" ::: "memory");
    return sessions[0].program->lanes > 1 ? lane_session : &sessions[0];
}

static void await_turn(struct sca_session *session, word thread) {
    while (sem_wait(&session->threads[thread].turn) != 0) {
    }
}

static void give_turn(struct sca_session *session, word thread) {
    session->thread = thread;
    sem_post(&session->threads[thread].turn);
}

static void begin_session(const struct sca_program *program, unsigned lane) {
    static word serial;
    struct sca_session *session = &sessions[lane];
    memset(session, 0, offsetof(struct sca_session, actors));
    session->program = program;
    session->lane = lane;
    session->salt = program->salt + ((word)lane << 56);
    session->serial = serial++;
    session->step = SCA_NONE;
    session->actor_count = SCA_ROOTS;
    session->threads[0].started = true;
    for (size_t i = 0; i < SCA_ROOTS; i++) {
        sem_init(&session->threads[i].turn, 0, 0);
    }
}

static void run_root(struct sca_session *session, word id, void *context) {
    word control = sca_arch_control();
    struct sca_actor *root = &session->actors[id];
    *root = (struct sca_actor){.handle = context, .top = (word)__builtin_frame_address(0)};
    lane_session = session;
    sca_probe_fixed(session->threads[id].fixed);
    sca_interpret(session, id);
    sca_arch_set_control(control);
    __libc_free(root->shadow);
    *root = (struct sca_actor){0};
}

static void run_new_root(struct sca_session *session, word id) {
    char signal_stack[SCA_SIGNAL_STACK_BYTES];
    sca_use_signal_stack(signal_stack);
    void *context = sca_begin_thread();
    run_root(session, id, context);
    while (sca_is_interleaving()) {
        begin_session(session->program, session->lane);
        run_root(session, id, context);
    }
    free(context);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

static pthread_t start_thread(void *(*body)(void *), struct sca_session *session) {
    pthread_t id = 0;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    if (pthread_create(&id, &attributes, body, session) != 0) {
        sca_end(SCA_OUT_OF_MEMORY);
    }
    pthread_attr_destroy(&attributes);
    return id;
}

static void *take_turns(void *data) {
    struct sca_session *session = data;
    word id = sca_step_of(session)->target;
    await_turn(session, id);
    run_new_root(session, id);
    session->retired_thread = id;
    give_turn(session, 0);
    return NULL;
}

void sca_hand_over(struct sca_session *session) {
    word mine = session->thread;
    word theirs = sca_step_of(session)->target;
    if (!session->threads[theirs].started) {
        session->threads[theirs].started = true;
        session->threads[theirs].id = start_thread(take_turns, session);
    }
    give_turn(session, theirs);
    await_turn(session, mine);
    if (session->retired_thread != 0) {
        pthread_join(session->threads[session->retired_thread].id, NULL);
        session->retired_thread = 0;
    }
}

static void *run_lane(void *session) {
    pthread_barrier_wait(&lanes_ready);
    run_new_root(session, 0);
    return NULL;
}

void sca_prepare(const word *request) {
    const struct sca_program *program = (const struct sca_program *)request;
    /* Stacks come and go too fast to hand each back to the kernel. */
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_BYTES);
    sca_memory_watch = program->watch;
    sca_simulate(program);
}

void sca_serve(const word *request) {
    const struct sca_program *program = (const struct sca_program *)request;
    static bool began;
    static void *main_context;
    if (!began) {
        began = true;
        main_context = sca_begin_thread();
    }
    pthread_t lanes[SCA_LANES] = {0};
    pthread_barrier_init(&lanes_ready, NULL, (unsigned)program->lanes);
    sca_prepare_interleaving(program);
    begin_session(program, 0);
    for (unsigned lane = 1; lane < program->lanes; lane++) {
        begin_session(program, lane);
        lanes[lane] = start_thread(run_lane, &sessions[lane]);
    }
    pthread_barrier_wait(&lanes_ready);
    sca_begin_interleaving();
    run_root(&sessions[0], 0, main_context);
    sca_end_interleaving();
    for (unsigned lane = 1; lane < program->lanes; lane++) {
        pthread_join(lanes[lane], NULL);
    }
    pthread_barrier_destroy(&lanes_ready);
    if (sca_watches(&sessions[0], SCA_WATCH_BOUNDS)) {
        sca_check_heap(SCA_WIDE_FENCE_BYTES);
        sca_check_mappings(SCA_WIDE_FENCE_BYTES);
    }
    sca_release_freed();
    SCA_OBSERVE(&sessions[0], SCA_ENDED, sca_heap_bytes(), sca_mapped_bytes());
}
