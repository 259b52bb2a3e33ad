/* Names the CPU, because a figure holds only for that one. */
#ifndef SWCO_BENCH_CPU_H
#define SWCO_BENCH_CPU_H

#include <stdio.h>
#include <stdlib.h>

static inline void print_cpu(void) {
    fputs("CPU: ", stdout);
    fflush(stdout);
    if (system("LC_ALL=C lscpu | grep -E '^ *(Model name|CPU family|Model):' | xargs") != 0) {
        puts("unknown");
    }
}

#endif
