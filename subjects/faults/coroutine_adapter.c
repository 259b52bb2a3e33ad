/* The coroutine adapter. All bookkeeping comes before a switch, so that optimised code keeps no
 * register across it and hides no fault of the pair. */
#include "coroutine.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { CHAIN_SLOTS = 128, ODD_CAPACITY = 250, OWN_FRAMES_BYTES = 352 };

struct thread {
    struct coroutine root;
    struct coroutine *current;
    size_t depth;
    struct coroutine **chain;
    size_t resumes;
};

static _Thread_local struct thread own_thread;
static struct thread only_thread;
static atomic_long alive;

/* Opaque to the compiler, which would keep a thread-local's address across a switch. */
__attribute__((noinline)) static struct thread *this_thread(void) {
    __asm__ volatile("" ::: "memory");
    return PLANTED(current_is_global) ? &only_thread : &own_thread;
}

void sc_thread_init(void) {
    struct thread *thread = this_thread();
    thread->current = &thread->root;
    if (PLANTED(nesting_overruns_array)) {
        thread->chain = calloc(CHAIN_SLOTS, sizeof *thread->chain);
    }
}

static void go(struct thread *thread, struct coroutine *to) {
    struct coroutine *from = thread->current;
    thread->current = to;
    to->started = true;
    if (ODD) {
        printf("%d\n", to->finished);
    }
    if (PLANTED(copy_starts_at_local)) {
        from->a_local = __builtin_alloca(1);
    }
    if (PLANTED(own_frames_thought_small)) {
        from->a_local = (char *)__builtin_dwarf_cfa() - OWN_FRAMES_BYTES;
    }
    if (PLANTED(watermark_among_frames) && to->stack.low != NULL) {
        to->stack.low[to->stack.size / 2] = 0;
    }
    if (ODD || shared_needs_move(from, to)) {
        shared_switch(from, to);
    } else {
        context_switch(&from->context, &to->context);
    }
}

static void go_back(struct thread *thread) {
    thread->depth--;
    go(thread, PLANTED(yield_goes_to_root) ? &thread->root : thread->current->resumer);
}

void coroutine_main(void *coroutine) {
    struct coroutine *self = coroutine;
    struct thread *first_thread = this_thread();
    self->entry(self->arg);
    if (PLANTED(finish_exits)) {
        exit(0);
    }
    struct thread *thread = PLANTED(thread_address_kept) ? first_thread : this_thread();
    thread->current->finished = true;
    go_back(thread);
}

/* As a library does that enters each new stack by a signal. */
static void borrow_signal_state(void) {
    sigset_t all, before;
    stack_t own;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &own);
    if (!PLANTED(signal_stack_lost)) {
        sigaltstack(&own, NULL);
    }
    if (!PLANTED(mask_left_blocked)) {
        pthread_sigmask(PLANTED(mask_cleared) ? SIG_UNBLOCK : SIG_SETMASK,
                        PLANTED(mask_cleared) ? &all : &before, NULL);
    }
}

void *sc_create(sc_entry entry, void *arg, size_t stack_size, void *shared_stack) {
    if (ODD && atomic_fetch_add(&alive, 1) >= ODD_CAPACITY) {
        return NULL;
    }
    if (ODD || PLANTED(signal_stack_lost) || PLANTED(mask_left_blocked) || PLANTED(mask_cleared)) {
        borrow_signal_state();
    }
    struct coroutine *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return NULL;
    }
    made->entry = entry;
    made->arg = arg;
    made->shared = PLANTED(nothing_is_shared) ? NULL : shared_stack;
    if (made->shared != NULL) {
        return made;
    }
    if (!stack_acquire(&made->stack, stack_size, false)) {
        free(PLANTED(refused_record_leaked) ? NULL : made);
        return NULL;
    }
    context_make(&made->context, made->stack.low, made->stack.size, coroutine_main, made);
    return made;
}

void sc_resume(void *coroutine) {
    struct thread *thread = this_thread();
    struct coroutine *to = coroutine;
    if (to->resumer == NULL || !PLANTED(first_resumer_kept)) {
        to->resumer = thread->current;
    }
    if (PLANTED(nesting_overruns_array)) {
        thread->chain[thread->depth] = to;
    }
    thread->depth++;
#ifdef KEEPS_REGISTER
    /* As most libraries do, and then a dropped register crashes it before a probe can look. */
    register size_t *resumes __asm__(EXPANDED_AND_QUOTED(REGISTER)) = &thread->resumes;
    __asm__ volatile("" : "+r"(resumes));
    go(thread, to);
    __asm__ volatile("" : "+r"(resumes));
    ++*resumes;
#else
    go(thread, to);
#endif
}

void sc_yield(void) {
    if (PLANTED(yield_raises_trap)) {
        raise(SIGTRAP); /* a tail call, which leaves no frame of the library */
    } else if (PLANTED(errno_address_kept)) {
        int *place = &errno, saved = *place;
        go_back(this_thread());
        *place = saved;
    } else {
        go_back(this_thread());
    }
}

void sc_transfer(void *coroutine) {
    struct thread *thread = this_thread();
    struct coroutine *to = coroutine;
    to->resumer = PLANTED(transfer_is_resume) ? thread->current : thread->current->resumer;
    go(thread, to);
}

void sc_destroy(void *coroutine) {
    struct coroutine *gone = coroutine;
    alive--;
    if (PLANTED(destroying_new_crashes) && !gone->started) {
        *(volatile bool *)&gone->resumer->started = true;
    }
    while (PLANTED(destroying_nested_hangs) && this_thread()->depth > 0) {
    }
    if (PLANTED(destroying_finished_aborts) && gone->finished) {
        fputs("not suspended\n", stderr);
        abort();
    }
    if (gone->shared != NULL) {
        shared_forget(gone);
    } else if (gone->finished || !PLANTED(unfinished_stack_leaked)) {
        stack_release(&gone->stack);
    }
    if (gone->started || !PLANTED(new_record_leaked)) {
        free(gone);
    }
}
