/* The Portable Coroutine Library, as a coroutine adapter. */
#include <limits.h>
#include <pcl.h>
#include <stdlib.h>
#include <switchcheck.h>

struct start {
    sc_entry entry;
    void *arg;
};

/* PCL deletes a coroutine whose function returns, so this one never does. */
static void run(void *data) {
    const struct start *start = data;
    start->entry(start->arg);
    co_resume();
}

void sc_thread_init(void) {
    co_thread_init();
}

void *sc_create(sc_entry entry, void *arg, size_t stack_size, void *shared_stack) {
    (void)shared_stack;
    struct start *start = stack_size <= INT_MAX ? malloc(sizeof *start) : NULL;
    if (start == NULL) {
        return NULL;
    }
    *start = (struct start){entry, arg};
    coroutine_t coroutine = co_create(run, start, NULL, (int)stack_size);
    if (coroutine == NULL) {
        free(start);
    }
    return coroutine;
}

void sc_resume(void *coroutine) {
    co_call(coroutine);
}

/* PCL's co_resume resumes the caller. */
void sc_yield(void) {
    co_resume();
}

void sc_destroy(void *coroutine) {
    free(co_get_data(coroutine));
    co_delete(coroutine);
}
