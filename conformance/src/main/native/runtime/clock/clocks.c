/* The calls that tell the time. */
#include "replace.h"

#include <sys/time.h>

static struct sca_clock the_clock;
static _Thread_local bool is_owner __attribute__((tls_model("initial-exec")));

struct sca_clock *sca_take_clock(void) {
    is_owner = true;
    return &the_clock;
}

bool sca_clock_defines(void *address) {
    Dl_info own, other;
    return dladdr(&the_clock, &own) && dladdr(address, &other) && own.dli_fbase == other.dli_fbase;
}

struct sca_clock *sca_clock_to_read(void) {
    if (!is_owner) {
        return NULL;
    }
    the_clock.reads++;
    if (!the_clock.is_virtual) {
        return NULL;
    }
    the_clock.on_read();
    return &the_clock;
}

struct sca_clock *sca_clock_to_wait(void) {
    if (!is_owner) {
        return NULL;
    }
    the_clock.waits++;
    return the_clock.is_virtual ? &the_clock : NULL;
}

int64_t sca_clock_offset(const struct sca_clock *clock, clockid_t id) {
    bool wall = id == CLOCK_REALTIME || id == CLOCK_REALTIME_COARSE || id == CLOCK_TAI ||
                id == CLOCK_REALTIME_ALARM;
    return wall ? clock->wall_offset : 0;
}

int64_t sca_microseconds(const struct timespec *time) {
    int64_t seconds = time != NULL ? time->tv_sec : 0;
    return time == NULL || seconds > SCA_FOR_EVER / SCA_SECOND / 4
               ? SCA_FOR_EVER
               : seconds * SCA_SECOND + (time->tv_nsec + 999) / 1000;
}

static int read_clock(clockid_t id, struct timespec *time) {
    PLAIN(clock_gettime);
    bool counts_work = id < 0 || id == CLOCK_PROCESS_CPUTIME_ID || id == CLOCK_THREAD_CPUTIME_ID;
    const struct sca_clock *clock = counts_work ? NULL : sca_clock_to_read();
    if (clock == NULL) {
        return plain(id, time);
    }
    int64_t now = clock->now + sca_clock_offset(clock, id);
    *time = (struct timespec){now / SCA_SECOND, now % SCA_SECOND * 1000};
    return 0;
}

int clock_gettime(clockid_t id, struct timespec *time) {
    return read_clock(id, time);
}

int timespec_get(struct timespec *time, int base) {
    return base == TIME_UTC && read_clock(CLOCK_REALTIME, time) == 0 ? base : 0;
}

int gettimeofday(struct timeval *restrict time, void *restrict zone) {
    struct timespec now;
    read_clock(CLOCK_REALTIME, &now);
    *time = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    if (zone != NULL) {
        *(struct timezone *)zone = (struct timezone){0};
    }
    return 0;
}

time_t time(time_t *result) {
    struct timespec now;
    read_clock(CLOCK_REALTIME, &now);
    if (result != NULL) {
        *result = now.tv_sec;
    }
    return now.tv_sec;
}
