/* A coroutine adapter that owns the shadow stacks. It is legal, until a macro plants a fault:
 *
 *   NEVER_UNMAPPED     a destroyed coroutine keeps its shadow stack
 *   UNMAPPED_IN_PART   it keeps half
 *   REFUSAL_IGNORED    a coroutine is made although map_shadow_stack failed
 *   REFUSAL_LEAKS      it is refused, but its record is not freed
 *
 * POOLED is legal: destroyed coroutines wait in a queue, and are freed late. */
#include "shadow.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef POOLED
enum { QUEUE_LENGTH = 64 };
#else
enum { QUEUE_LENGTH = 1 };
#endif
#if defined NEVER_UNMAPPED
enum { UNMAPPED_BYTES = 0 };
#elif defined UNMAPPED_IN_PART
enum { UNMAPPED_BYTES = SHADOW_BYTES / 2 };
#else
enum { UNMAPPED_BYTES = SHADOW_BYTES };
#endif

struct coroutine {
    void *sp, *resumers_sp;
    struct coroutine *resumer;
    sc_entry entry;
    void *arg;
    long shadow;
    char stack[];
};

static struct coroutine *current;

static void start(void *unused) {
    (void)unused;
    current->entry(current->arg);
    sc_yield();
}

void *sc_create(sc_entry entry, void *arg, size_t stack_size, void *shared_stack) {
    (void)shared_stack;
    struct coroutine *made = malloc(sizeof *made + stack_size);
    if (made == NULL) {
        return NULL;
    }
    *made = (struct coroutine){.entry = entry, .arg = arg};
    made->shadow = shadow_is_on() ? syscall(MAP_SHADOW_STACK, 0, SHADOW_BYTES, 1) : 0;
#ifndef REFUSAL_IGNORED
    if (made->shadow == -1) {
#ifndef REFUSAL_LEAKS
        free(made);
#endif
        return NULL;
    }
#endif
    void *token = made->shadow != 0 ? (void **)(made->shadow + SHADOW_BYTES) - 1 : NULL;
    made->sp = shadow_make(made->stack + stack_size, start, NULL, token);
    return made;
}

void sc_resume(void *coroutine) {
    struct coroutine *to = coroutine;
    to->resumer = current;
    current = to;
    shadow_switch(&to->resumers_sp, to->sp);
}

void sc_yield(void) {
    struct coroutine *self = current;
    current = self->resumer;
    shadow_switch(&self->sp, self->resumers_sp);
}

void sc_destroy(void *coroutine) {
    static struct coroutine *queue[QUEUE_LENGTH];
    static size_t next;
    struct coroutine *oldest = queue[next];
    queue[next] = coroutine;
    next = (next + 1) % QUEUE_LENGTH;
    if (oldest != NULL && oldest->shadow != 0) {
        munmap((void *)oldest->shadow, UNMAPPED_BYTES);
    }
    free(oldest);
}
