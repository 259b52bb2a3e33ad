/* The state of one running schedule. None of it lives on a stack that the subject handles. */
#ifndef SCA_SESSION_H
#define SCA_SESSION_H

#include "probe.h"
#include "program.h"

#include <pthread.h>

struct sca_actor {
    void *handle; /* the coroutine or context */
    void *stack;  /* a context's stack */
    word shared;  /* its shared stack's index */
    word top;     /* sp at entry; 0 before that */
    word sp;      /* at the latest departure */
    word departure;
    word departures;
    word *shadow; /* what lay between sp and top then */
    size_t shadow_capacity;
    volatile word *live_marker, *dead_marker;
    bool poked, dead_marker_wiped;
};

struct sca_thread {
    pthread_t id;
    bool started;
    sem_t turn;
    word fixed[SCA_FIXED_REGISTERS];
};

struct sca_session {
    const struct sca_program *program;
    unsigned lane;
    word salt;
    word serial; /* differs from that of every earlier session in this process */
    word step;   /* the one under way */
    word thread; /* whose turn it is */
    word actor_count;
    word retired_thread;
    void *shared_stacks[SCA_SHARED_STACKS];
    struct sca_thread threads[SCA_ROOTS];
    struct sca_actor actors[SCA_ACTORS];
};

#define SCA_OBSERVE(session, kind, ...)                                                            \
    SCA_RECORD(kind, (session)->lane, (session)->step, __VA_ARGS__)

static inline const struct sca_step *sca_step_of(const struct sca_session *session) {
    return &session->program->steps[session->step];
}

static inline bool sca_watches(const struct sca_session *session, enum sca_watch watch) {
    return (session->program->watch & watch) != 0;
}

/* interpreter.c: runs steps until `self` finishes or the schedule ends. */
void sca_interpret(struct sca_session *session, word self);

/* threads.c */
struct sca_session *sca_session(void);
void sca_hand_over(struct sca_session *session);

/* lifecycle.c */
bool sca_has_contexts(void);
void *sca_begin_thread(void); /* returns the thread's own context */
void sca_create_actor(struct sca_session *session);
void sca_destroy_actor(struct sca_session *session);
void sca_open_stack(struct sca_session *session);
void sca_close_stack(struct sca_session *session);

/* switching.c */
void sca_switch(struct sca_session *session);

/* markers.c */
void sca_mark_departure(struct sca_session *session, struct sca_call *call);
void sca_read_markers(struct sca_session *session);

/* overflow.c */
void sca_probe_floor(struct sca_session *session);

/* backtrace.c */
void sca_walk_stack(struct sca_session *session);

/* stepper.c */
void sca_start_stepping(const struct sca_session *session);
void sca_report_stepping(const struct sca_session *session);

/* masks.c */
void sca_unblock_traps(void);
void sca_keep_traps_unblocked(ucontext_t *context);
bool sca_blocks_signals(const ucontext_t *context);

/* calls.c */
void sca_follow_calls(const struct sca_session *session, const ucontext_t *context);

/* interleave.c */
void sca_prepare_interleaving(const struct sca_program *program);
void sca_begin_interleaving(void); /* returns once the other lanes wait */
void sca_end_interleaving(void);
bool sca_is_interleaving(void);
void sca_await_interruption(unsigned lane);
bool sca_let_others_switch(void); /* returns whether the interleaving goes on */

/* workload.c, which is compiled with the subject */
void sca_workload_switch(struct sca_session *session);

#endif
