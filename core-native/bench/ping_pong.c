/* Compiled four times: called and inlined, with and without floating-point control. */
#include "bench.h"

static void yield_forever(void *arg) {
    (void)arg;
    set_coroutines_flags();
    for (;;) {
        swco_yield(NULL);
    }
}

double time_swco(long laps) {
    swco *co = NULL;
    must(swco_create(&co, yield_forever, NULL, 0));
    must(swco_resume(co, NULL).error);
    long long start = start_timing();
    for (long i = 0; i < laps; i++) {
        swco_resume(co, NULL);
    }
    double ns = ns_each(start, 2 * laps);
    must(swco_destroy(co));
    return ns;
}

static void yield_with_large_locals(void *arg) {
    (void)arg;
    char locals[LARGE_LOCALS] = {0};
    set_coroutines_flags();
    for (;;) {
        KEEP(locals);
        swco_yield(NULL);
    }
}

/* Two coroutines take turns on one stack, so every resume copies one out and the other in. */
static double time_shared(swco_entry entry, long laps) {
    swco_shared *shared = NULL;
    swco *pair[2];
    must(swco_shared_create(&shared, 1, 0));
    for (int i = 0; i < 2; i++) {
        must(swco_create_shared(&pair[i], entry, NULL, shared));
        must(swco_resume(pair[i], NULL).error);
    }
    long long start = start_timing();
    for (long i = 0; i < laps; i++) {
        swco_resume(pair[i & 1], NULL);
    }
    double ns = ns_each(start, 2 * laps);
    must(swco_destroy(pair[0]));
    must(swco_destroy(pair[1]));
    must(swco_shared_destroy(shared));
    return ns;
}

double time_shared_small(long laps) {
    return time_shared(yield_with_small_locals, laps);
}

double time_shared_large(long laps) {
    return time_shared(yield_with_large_locals, laps);
}

static swco_context root, other;

static void bounce(void *arg) {
    (void)arg;
    set_coroutines_flags();
    for (;;) {
        swco_context_switch(&other, &root);
    }
}

double time_bare(long laps) {
    static char stack[SWCO_DEFAULT_STACK_SIZE];
    swco_context_make(&other, stack, sizeof stack, bounce, NULL);
    swco_context_switch(&root, &other);
    long long start = start_timing();
    for (long i = 0; i < laps; i++) {
        swco_context_switch(&root, &other);
    }
    double ns = ns_each(start, 2 * laps);
    swco_context_release(&other);
    return ns;
}
