/* The copies of a shared-stack switch, and the life of a private stack. */
#include <string.h>

#include "bench.h"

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
