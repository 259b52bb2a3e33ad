/* What the parts of the clock library share. It must be the first header of each. */
#ifndef SCA_REPLACE_H
#define SCA_REPLACE_H

/* The library has a 64-bit time_t on every target. time32.c serves subjects that do not. */
#if __SIZEOF_LONG__ == 4 && !defined(_TIME_BITS)
#define _TIME_BITS 64
#undef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif

#include "clock.h"
#include "symbols.h"

#include <dlfcn.h>
#include <poll.h>
#include <signal.h>

/* Declares `plain`, the definition in libc. */
#define PLAIN(name)                                                                                \
    static __typeof__(&(name)) plain;                                                              \
    plain = plain != NULL ? plain : (__typeof__(&(name)))dlsym(RTLD_NEXT, sca_symbol_of(#name))

/* Each counts a call, and gives the clock if this thread's time is virtual. */
struct sca_clock *sca_clock_to_read(void);
struct sca_clock *sca_clock_to_wait(void);

/* The offset from `now` of the clock with this id. */
int64_t sca_clock_offset(const struct sca_clock *clock, clockid_t id);
/* Rounds up; NULL means for ever. */
int64_t sca_microseconds(const struct timespec *time);

/* Makes the timer descriptors that are due readable. Returns the time until the next one is. */
int64_t sca_fire_timers(const struct sca_clock *clock);

bool sca_is_valid_time(const struct timespec *time);
/* What remains of a wait of `span` that began at `start`. */
int64_t sca_time_left(const struct sca_clock *clock, int64_t start, int64_t span);
int sca_poll_now(struct pollfd *fds, nfds_t count);
/* Lets time pass until `look` gives other than 0, the time-out comes, or a signal is handled. */
int sca_await(struct sca_clock *clock, int64_t timeout, const sigset_t *mask, int (*look)(void *),
              void *what);

#endif
