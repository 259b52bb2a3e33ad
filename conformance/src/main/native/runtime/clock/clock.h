/* Virtual time: a shared library that replaces libc's clocks and timed waits for one thread. Time
 * stands still while that thread runs, and passes only in `idle`. */
#ifndef SCA_CLOCK_H
#define SCA_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* Times are in microseconds. */
#define SCA_FOR_EVER INT64_MAX
enum { SCA_MS = 1000, SCA_SECOND = 1000000 };

struct sca_clock {
    bool is_virtual; /* If not, the calls are only counted. */
    int64_t now;
    int64_t wall_offset;
    uint64_t reads, waits;
    /* Called before descriptors are examined. */
    void (*settle)(void);
    /* Called for each reading of a clock. */
    void (*glance)(void);
    /* Called when a wait finds nothing ready; moves `now` on by `wanted` or more. */
    void (*idle)(int64_t wanted);
};

/* Takes over the calling thread's time. */
struct sca_clock *sca_take_clock(void);
/* Whether this library defines the function at `address`. */
bool sca_clock_defines(void *address);

#endif
