/* Shared-stack switches, and the life of a private stack. */
#include <string.h>

#include "bench.h"

void yield_with_small_locals(void *arg) {
    (void)arg;
    char locals[SMALL_LOCALS] = {0};
    for (;;) {
        KEEP(locals);
        swco_yield(NULL);
    }
}

static void yield_with_large_locals(void *arg) {
    (void)arg;
    char locals[LARGE_LOCALS] = {0};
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
    long long start = now_ns();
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

/* The copies of time_shared alone, between buffers that are aligned alike. */
static double time_memcpy(size_t locals, long laps) {
    enum { FRAME_BYTES = 80 }; /* what x86-64 has live besides the locals */
    static _Alignas(4096) char stack[2 * LARGE_LOCALS];
    static _Alignas(4096) char saved[2][2 * LARGE_LOCALS];
    size_t size = locals + FRAME_BYTES;
    __asm__("" : "+r"(size)); /* a known size would be copied inline, and more slowly */
    long long start = now_ns();
    for (long i = 0; i < laps; i++) {
        memcpy(saved[i & 1], stack, size);
        KEEP(saved);
        memcpy(stack, saved[~i & 1], size);
        KEEP(stack);
    }
    return ns_each(start, 2 * laps);
}

double time_memcpy_small(long laps) {
    return time_memcpy(SMALL_LOCALS, laps);
}

double time_memcpy_large(long laps) {
    return time_memcpy(LARGE_LOCALS, laps);
}

static void return_at_once(void *arg) {
    (void)arg;
}

double time_swco_life(long laps) {
    long long start = now_ns();
    for (long i = 0; i < laps; i++) {
        swco *co = NULL;
        must(swco_create(&co, return_at_once, NULL, 0));
        must(swco_resume(co, NULL).error);
        must(swco_destroy(co));
    }
    return ns_each(start, laps);
}
