/* What the parts of the clock library share. */
#ifndef SCA_REPLACE_H
#define SCA_REPLACE_H

#include "clock.h"

#include <dlfcn.h>

/* Declares `plain`, the definition in libc. */
#define PLAIN(name)                                                                                \
    static __typeof__(&(name)) plain;                                                              \
    plain = plain != NULL ? plain : (__typeof__(&(name)))dlsym(RTLD_NEXT, #name)

/* Each counts a call, and gives the clock if this thread's time is virtual. */
struct sca_clock *sca_clock_to_read(void);
struct sca_clock *sca_clock_to_wait(void);

/* The offset from `now` of the clock with this id. */
int64_t sca_clock_offset(const struct sca_clock *clock, clockid_t id);
/* Rounds up; NULL means for ever. */
int64_t sca_microseconds(const struct timespec *time);

/* Makes the timer descriptors that are due readable. Returns the time until the next one is. */
int64_t sca_fire_timers(const struct sca_clock *clock);

#endif
