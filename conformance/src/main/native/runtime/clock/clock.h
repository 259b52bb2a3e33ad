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
    void (*before_poll)(void);
    /* Called for each reading of a clock. */
    void (*on_read)(void);
    /* Called when a wait finds nothing ready; moves `now` on by `wanted` or more, unless it returns
     * true: then a signal handler ran before that. */
    bool (*idle)(int64_t wanted);
};

/* Takes over the calling thread's time. */
struct sca_clock *sca_take_clock(void);
/* Makes the calling thread's nth malloc, calloc or realloc from now fail; 0 means none. */
void sca_fail_allocation(unsigned nth);
/* While it is set, the calling thread can add nothing to an epoll set. */
void sca_refuse_watches(bool refuse);
/* Whether this library defines the function at `address`. */
bool sca_clock_defines(void *address);

#endif
