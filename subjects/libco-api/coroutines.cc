// The coroutine group, on libco's public API alone.
#include <co_routine.h>
#include <limits.h>
#include <stdlib.h>
#include <switchcheck.h>

namespace {

struct Coroutine {
    stCoRoutine_t *co;
    sc_entry entry;
    void *arg;
};

// libco cannot free a shared stack, so those that are given up are kept for the next to ask.
struct SharedStack {
    stShareStack_t *pool;
    size_t size;
    SharedStack *next;
};

thread_local SharedStack *spare_stacks;

void *start(void *record) {
    auto *coroutine = static_cast<Coroutine *>(record);
    coroutine->entry(coroutine->arg);
    return nullptr;
}

} // namespace

void *sc_create(sc_entry entry, void *arg, size_t stack_size, void *shared_stack) {
    if (stack_size > INT_MAX) {
        return nullptr;
    }
    auto *coroutine = static_cast<Coroutine *>(malloc(sizeof(Coroutine)));
    if (coroutine == nullptr) {
        return nullptr;
    }
    *coroutine = {nullptr, entry, arg};
    stCoRoutineAttr_t attributes;
    attributes.stack_size = static_cast<int>(stack_size);
    if (shared_stack != nullptr) {
        attributes.share_stack = static_cast<SharedStack *>(shared_stack)->pool;
    }
    if (co_create(&coroutine->co, &attributes, start, coroutine) != 0) {
        free(coroutine);
        return nullptr;
    }
    return coroutine;
}

void sc_resume(void *coroutine) {
    co_resume(static_cast<Coroutine *>(coroutine)->co);
}

void sc_yield(void) {
    co_yield_ct();
}

void sc_destroy(void *coroutine) {
    co_release(static_cast<Coroutine *>(coroutine)->co);
    free(coroutine);
}

void *sc_shared_stack_create(size_t size) {
    if (size > INT_MAX) {
        return nullptr;
    }
    for (SharedStack **link = &spare_stacks; *link != nullptr; link = &(*link)->next) {
        SharedStack *spare = *link;
        if (spare->size >= size) {
            *link = spare->next;
            return spare;
        }
    }
    auto *stack = static_cast<SharedStack *>(malloc(sizeof(SharedStack)));
    stShareStack_t *pool = stack ? co_alloc_sharestack(1, static_cast<int>(size)) : nullptr;
    if (pool == nullptr) {
        free(stack);
        return nullptr;
    }
    *stack = {pool, size, nullptr};
    return stack;
}

void sc_shared_stack_destroy(void *stack) {
    auto *spare = static_cast<SharedStack *>(stack);
    spare->next = spare_stacks;
    spare_stacks = spare;
}
