/* The state of one running schedule. None of it lives on a stack that the subject handles.
 *
 * The files are listed from the lowest layer up, and stand on traps.h, memory.h and probe.h. A file
 * calls only those before it; NativeLayersIT fails on a cycle. serve.c is the top. */
#ifndef SCA_SESSION_H
#define SCA_SESSION_H

#include "plan.h"
#include "probe.h"

#include <pthread.h>

struct sca_actor {
    void *handle;  /* the coroutine or context */
    void *stack;   /* a context's stack */
    word shared;   /* its shared stack's index */
    uintptr_t top; /* sp at entry; 0 before that */
    uintptr_t sp;  /* at the latest departure */
    word departure;
    word departures;
    uintptr_t *shadow; /* a copy of its frames then */
    size_t shadow_capacity;
    volatile word *live_marker, *dead_marker;
    bool poked; /* Its live marker was changed while it was suspended. */
    bool dead_marker_wiped;
};

struct sca_thread {
    pthread_t id;
    bool started;
    sem_t turn;
    word fixed[SCA_FIXED_REGISTERS];
    word signal_mask, signal_stack; /* as they were when it started */
};

struct sca_session {
    const struct sca_plan *plan;
    /* The one call back up: a new coroutine or thread runs the interpreter through this. */
    void (*interpret)(struct sca_session *session, word self);
    word serial; /* differs from that of every earlier session in this process */
    word step;   /* the one under way */
    word thread; /* whose turn it is */
    word actor_count;
    word retired_thread;
    unsigned lane;
    bool has_forked, is_forked_child;
    bool has_unsaved_state; /* since the latest departure */
    void *shared_stacks[SCA_SHARED_STACKS];
    struct sca_thread threads[SCA_ROOTS];
    struct sca_actor actors[SCA_ACTORS];
};

#define SCA_OBSERVE(session, kind, ...)                                                            \
    SCA_RECORD(kind, (session)->lane, (session)->step, __VA_ARGS__)

static inline const struct sca_step *sca_step_of(const struct sca_session *session) {
    return &session->plan->steps[session->step];
}

static inline bool sca_watches(const struct sca_session *session, enum sca_watch watch) {
    return (session->plan->watch & watch) != 0;
}

/* session.c */
struct sca_session *sca_begin_session(const struct sca_plan *plan, unsigned lane,
                                      void (*interpret)(struct sca_session *, word));
void sca_set_session(struct sca_session *session); /* of this thread */
struct sca_session *sca_session(void);

/* interleave.c */
void sca_prepare_interleaving(const struct sca_plan *plan);
void sca_join_interleaving(unsigned lane); /* on the lane's own thread */
void sca_begin_interleaving(void);         /* returns once the other lanes wait */
void sca_end_interleaving(void);
bool sca_is_interleaving(void);
void sca_await_interruption(unsigned lane);
/* Returns whether the interleaving goes on. */
bool sca_let_others_switch(const struct sca_session *session);

/* calls.c */
void sca_follow_calls(const struct sca_session *session, const ucontext_t *context);

/* backtrace.c */
void sca_walk_stack(struct sca_session *session);
void sca_walk_from_signal(const struct sca_session *session, const ucontext_t *context,
                          bool past_probe);

/* stepper.c */
/* Returns whether the stepping goes on. */
bool sca_observe_instruction(const ucontext_t *context);
void sca_start_stepping(const struct sca_session *session);
void sca_report_stepping(const struct sca_session *session);

/* markers.c */
void sca_mark_departure(struct sca_session *session, struct sca_call *call);
void sca_read_markers(struct sca_session *session);

/* stack_limit.c */
void sca_find_stack_limit(struct sca_session *session);

/* process.c */
enum { SCA_CHILD_FINISHED = 42 };
void sca_block_a_signal(void);
void sca_note_signal_state(struct sca_thread *thread);
void sca_observe_process(struct sca_session *session, word self);
void sca_set_errno(const struct sca_session *session, int value);

/* lifecycle.c */
bool sca_has_contexts(void);
void *sca_begin_thread(void); /* returns the thread's own context */
void sca_create_actor(struct sca_session *session);
void sca_destroy_actor(struct sca_session *session);
void sca_open_stack(struct sca_session *session);
void sca_close_stack(struct sca_session *session);

/* switching.c */
void sca_switch(struct sca_session *session);

/* workload/workload.c, which is compiled with the subject */
void sca_workload_switch(struct sca_session *session);

/* threads.c */
pthread_t sca_start_thread(void *(*body)(void *), struct sca_session *session);
void sca_run_root(struct sca_session *session, word id, void *context);
void sca_run_new_root(struct sca_session *session, word id); /* on a new thread */
void sca_hand_over(struct sca_session *session);

/* interpreter.c: runs steps until `self` finishes or the schedule ends. */
void sca_interpret(struct sca_session *session, word self);

#endif
