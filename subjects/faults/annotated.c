/* A coroutine adapter that tells AddressSanitizer of its switches. It links only with that. */
#include "context.h"
#include "stack.h"

#include <sanitizer/asan_interface.h>
#include <stdlib.h>

struct fiber {
    struct context own, resumer;
    struct fiber *outer;
    struct stack stack;
    const void *resumer_low;
    size_t resumer_size;
    sc_entry entry;
    void *arg;
};

static _Thread_local struct fiber *current;

static void announce(void **token, const void *low, size_t size) {
    if (!PLANTED(switch_unannounced)) {
        __sanitizer_start_switch_fiber(token, low, size);
    }
}

static void confirm(void *token, const void **old_low, size_t *old_size) {
    if (!PLANTED(switch_unannounced)) {
        __sanitizer_finish_switch_fiber(token, old_low, old_size);
    }
}

/* A null token says that the fiber will not come back. */
static void leave(struct fiber *self, void **token) {
    current = self->outer;
    announce(token, self->resumer_low, self->resumer_size);
    context_switch(&self->own, &self->resumer);
}

static void fiber_main(void *fiber) {
    struct fiber *self = fiber;
    confirm(NULL, &self->resumer_low, &self->resumer_size);
    self->entry(self->arg);
    leave(self, NULL);
}

void *sc_create(sc_entry entry, void *arg, size_t stack_size, void *shared_stack) {
    (void)shared_stack;
    struct fiber *made = calloc(1, sizeof *made);
    if (made == NULL || !stack_acquire(&made->stack, stack_size, false)) {
        free(made);
        return NULL;
    }
    made->entry = entry;
    made->arg = arg;
    context_make(&made->own, made->stack.low, made->stack.size, fiber_main, made);
    return made;
}

void sc_resume(void *coroutine) {
    struct fiber *to = coroutine;
    void *token = NULL;
    to->outer = current;
    current = to;
    announce(&token, to->stack.low, to->stack.size);
    context_switch(&to->resumer, &to->own);
    confirm(token, NULL, NULL);
}

void sc_yield(void) {
    struct fiber *self = current;
    void *token = NULL;
    leave(self, PLANTED(yield_announced_as_last) ? NULL : &token);
    confirm(token, &self->resumer_low, &self->resumer_size);
}

void sc_destroy(void *coroutine) {
    struct fiber *gone = coroutine;
    if (!PLANTED(poison_left_on_stack)) {
        __asan_unpoison_memory_region(gone->stack.low, gone->stack.size);
    }
    stack_release(&gone->stack);
    free(gone);
}
