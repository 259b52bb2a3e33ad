/* A small library on ucontext. -DBEHAVIOUR=name makes it misbehave in one way. Its shared stacks
 * are always broken: nothing is saved when another coroutine moves in. */
#define _GNU_SOURCE
#include <assert.h>
#include <malloc.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <switchcheck.h>
#include <ucontext.h>

enum {
    correct,
    checks_its_process,
    drops_argument,
    never_resumes,
    aborts_in_destroy,
    holds_only_100,
    crashes_at_random_address,
    exits_in_constructor
};

__attribute__((constructor)) static void start_up(void) {
    if (BEHAVIOUR == exits_in_constructor) {
        exit(0);
    }
}

struct coroutine {
    ucontext_t own, resumer;
    void *own_stack;
};

static _Thread_local struct coroutine *current;
static _Thread_local int alive;

/* A benchmark owes a subject one core and the C library's allocator. */
void sc_thread_init(void) {
    if (BEHAVIOUR == checks_its_process) {
        cpu_set_t cores;
        assert(sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) == 1);
        size_t before = mallinfo2().uordblks;
        void *volatile block = malloc(10000);
        assert(mallinfo2().uordblks >= before + 10000);
        free(block);
    }
}

void *sc_create(sc_entry entry, void *arg, size_t size, void *shared) {
    if (BEHAVIOUR == holds_only_100 && alive == 100) {
        return NULL;
    }
    alive++;
    struct coroutine *made = malloc(sizeof *made);
    made->own_stack = shared ? NULL : malloc(size);
    getcontext(&made->own);
    made->own.uc_stack = (stack_t){.ss_sp = shared ? shared : made->own_stack, .ss_size = size};
    made->own.uc_link = &made->resumer;
    makecontext(&made->own, (void (*)(void))entry, 1, BEHAVIOUR == drops_argument ? NULL : arg);
    return made;
}

void sc_resume(void *coroutine) {
    if (BEHAVIOUR != never_resumes) {
        current = coroutine;
        swapcontext(&current->resumer, &current->own);
    }
}

void sc_yield(void) {
    if (BEHAVIOUR == crashes_at_random_address) {
        fprintf(stderr, "at %p\n", (void *)current);
        ((void (*)(void))current)();
    }
    swapcontext(&current->own, &current->resumer);
}

void sc_destroy(void *coroutine) {
    if (BEHAVIOUR == aborts_in_destroy) {
        fputs("<last words>\n", stderr);
        abort();
    }
    alive--;
    free(((struct coroutine *)coroutine)->own_stack);
    free(coroutine);
}

#ifdef SHARED
void *sc_shared_stack_create(size_t size) {
    return malloc(size);
}

void sc_shared_stack_destroy(void *stack) {
    free(stack);
}
#endif
