/* A coroutine adapter: the library owns the stacks. */
#include <swco.h>
#include <switchcheck.h>

void *sc_create(sc_entry entry, void *arg, size_t stack_size, void *shared_stack) {
    swco *co = NULL;
    swco_error error = shared_stack ? swco_create_shared(&co, entry, arg, shared_stack)
                                    : swco_create(&co, entry, arg, stack_size);
    return error ? NULL : co;
}

void sc_resume(void *coroutine) {
    swco_resume(coroutine, NULL);
}

void sc_yield(void) {
    swco_yield(NULL);
}

void sc_transfer(void *coroutine) {
    swco_transfer(coroutine, NULL);
}

void sc_destroy(void *coroutine) {
    swco_destroy(coroutine);
}

void *sc_shared_stack_create(size_t size) {
    swco_shared *shared = NULL;
    return swco_shared_create(&shared, 1, size) ? NULL : shared;
}

void sc_shared_stack_destroy(void *stack) {
    swco_shared_destroy(stack);
}
