/* The workloads. Each time_ function sets up, warms up, and returns nanoseconds for one operation,
 * averaged over `laps` laps. */
#ifndef SWCO_BENCH_H
#define SWCO_BENCH_H

#include <fenv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <swco.h>
#include <time.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SMALL_LOCALS = 120, LARGE_LOCALS = 4096 };

/* The operation is one switch. */
double time_swco(long laps);
double time_swco_no_fp(long laps);
double time_inlined(long laps);
double time_inlined_no_fp(long laps);
double time_bare(long laps);
double time_bare_no_fp(long laps);
double time_fcontext(long laps);
double time_fiber(long laps);
double time_swapcontext(long laps);
double time_setjmp(long laps);
double time_shared_small(long laps);
double time_shared_large(long laps);
double time_shared_small_inlined(long laps);
double time_shared_large_inlined(long laps);

/* The floors: parts of one switch that cannot be left out. */
double time_read_fp_control(long laps);
double time_memcpy_small(long laps);
double time_memcpy_large(long laps);

/* The operation is to create, run and destroy. */
double time_swco_life(long laps);
double time_protected_fiber_life(long laps);

/* These leave their coroutines behind: run each in a process of its own. */
double bytes_per_idle_coroutine(long count);
double bytes_per_coroutine_with_locals(long count);
double guarded_stacks_alive(long count);

/* Makes the compiler assume that the memory is read and written. */
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

/* Whether the coroutine's side has a floating-point status flag set and the other has none, as
 * after any arithmetic. On some CPUs, loading an MXCSR that differs in that way is very slow. */
extern bool flags_differ;

/* Each coroutine calls this first. */
static inline void set_coroutines_flags(void) {
    volatile double third = 1;
    feclearexcept(FE_ALL_EXCEPT);
    third = flags_differ ? third / 3 : third;
}

/* Integers only, which set no flag. */
static inline long long now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static inline long long start_timing(void) {
    feclearexcept(FE_ALL_EXCEPT);
    return now_ns();
}

static inline double ns_each(long long start, long operations) {
    return (double)(now_ns() - start) / (double)operations;
}

static inline void must(swco_error error) {
    if (error) {
        fprintf(stderr, "swco_bench: %s\n", swco_strerror(error));
        exit(2);
    }
}

static inline void yield_with_small_locals(void *arg) {
    (void)arg;
    char locals[SMALL_LOCALS] = {0};
    set_coroutines_flags();
    for (;;) {
        KEEP(locals);
        swco_yield(NULL);
    }
}

#ifdef __cplusplus
}
#endif

#endif
