/* How many coroutines fit. */
#include <errno.h>
#include <stdbool.h>
#include <unistd.h>

#include "bench.h"

static double resident_bytes(void) {
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || fscanf(file, "%*d %ld", &pages) != 1) {
        perror("swco_bench: /proc/self/statm");
        exit(2);
    }
    fclose(file);
    return (double)pages * (double)sysconf(_SC_PAGESIZE);
}

static void idle(void *arg) {
    (void)arg;
    for (;;) {
        swco_yield(NULL);
    }
}

static double bytes_per_coroutine(swco_entry entry, long count) {
    double before = resident_bytes();
    swco_shared *shared = NULL;
    must(swco_shared_create(&shared, 10, (size_t)128 * 1024));
    for (long i = 0; i < count; i++) {
        swco *co = NULL;
        must(swco_create_shared(&co, entry, NULL, shared));
        must(swco_resume(co, NULL).error);
    }
    return (resident_bytes() - before) / (double)count;
}

double bytes_per_idle_coroutine(long count) {
    return bytes_per_coroutine(idle, count);
}

double bytes_per_coroutine_with_locals(long count) {
    return bytes_per_coroutine(yield_with_small_locals, count);
}

static void yield_stack_address(void *arg) {
    (void)arg;
    swco_yield(__builtin_frame_address(0));
}

/* The kernel refuses to read a path from a guard. The distance is within a 64 KiB one. */
static bool is_guarded(const char *near_top) {
    return access(near_top - SWCO_DEFAULT_STACK_SIZE - (size_t)64 * 1024, F_OK) != 0 &&
           errno == EFAULT;
}

double guarded_stacks_alive(long count) {
    long alive = 0;
    swco *co = NULL;
    while (alive < count && swco_create(&co, yield_stack_address, NULL, 0) == SWCO_OK &&
           is_guarded(swco_resume(co, NULL).value)) {
        alive++;
    }
    return (double)alive;
}
