/* Compiled twice: against swco with and without floating-point control. */
#include "bench.h"

static void yield_forever(void *arg) {
    (void)arg;
    for (;;) {
        swco_yield(NULL);
    }
}

double time_swco(long laps) {
    swco *co = NULL;
    must(swco_create(&co, yield_forever, NULL, 0));
    must(swco_resume(co, NULL).error);
    long long start = now_ns();
    for (long i = 0; i < laps; i++) {
        swco_resume(co, NULL);
    }
    double ns = ns_each(start, 2 * laps);
    must(swco_destroy(co));
    return ns;
}

static swco_context root, other;

static void bounce(void *arg) {
    (void)arg;
    for (;;) {
        swco_context_switch(&other, &root);
    }
}

double time_bare(long laps) {
    static char stack[SWCO_DEFAULT_STACK_SIZE];
    swco_context_make(&other, stack, sizeof stack, bounce, NULL);
    swco_context_switch(&root, &other);
    long long start = now_ns();
    for (long i = 0; i < laps; i++) {
        swco_context_switch(&root, &other);
    }
    double ns = ns_each(start, 2 * laps);
    swco_context_release(&other);
    return ns;
}
