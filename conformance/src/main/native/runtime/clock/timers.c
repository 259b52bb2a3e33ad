/* Timer descriptors. Each is the kernel's own, and is made to expire when its virtual time comes.
 */
#include "replace.h"

#include <poll.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { MOST_DESCRIPTORS = 1024 };

static struct timer {
    int64_t due, interval;
    clockid_t id;
    bool armed, absolute;
} timers[MOST_DESCRIPTORS];
static int timer_limit;

static int set_for_real(int fd, int flags, const struct itimerspec *value, struct itimerspec *old) {
    PLAIN(timerfd_settime);
    return plain(fd, flags, value, old);
}

int timerfd_create(int id, int flags) {
    int fd = (int)syscall(SYS_timerfd_create, id, flags);
    if (fd >= 0 && fd < MOST_DESCRIPTORS) {
        timers[fd] = (struct timer){.id = id};
        timer_limit = fd < timer_limit ? timer_limit : fd + 1;
    }
    return fd;
}

int timerfd_settime(int fd, int flags, const struct itimerspec *value, struct itimerspec *old) {
    const struct sca_clock *clock = fd >= 0 && fd < timer_limit ? sca_clock_to_read() : NULL;
    if (clock == NULL) {
        return set_for_real(fd, flags, value, old);
    }
    if (set_for_real(fd, 0, &(struct itimerspec){0}, old) != 0) {
        return -1;
    }
    struct timer *timer = &timers[fd];
    int64_t time = sca_microseconds(&value->it_value);
    timer->armed = time != 0 && time != SCA_FOR_EVER;
    timer->absolute = flags & TFD_TIMER_ABSTIME;
    timer->due = timer->absolute || !timer->armed ? time : clock->now + time;
    timer->interval = sca_microseconds(&value->it_interval);
    return 0;
}

/* Fails if the descriptor has been closed. */
static bool expire(int fd) {
    struct itimerspec at_once = {.it_value.tv_nsec = 1};
    return set_for_real(fd, 0, &at_once, NULL) == 0 &&
           syscall(SYS_ppoll, &(struct pollfd){fd, POLLIN, 0}, 1, NULL, NULL, 0) == 1;
}

int64_t sca_fire_timers(const struct sca_clock *clock) {
    int64_t next = SCA_FOR_EVER;
    for (int fd = 0; fd < timer_limit; fd++) {
        struct timer *timer = &timers[fd];
        int64_t now = clock->now + (timer->absolute ? sca_clock_offset(clock, timer->id) : 0);
        if (timer->armed && timer->due <= now) {
            timer->armed = expire(fd) && timer->interval != 0 && timer->interval != SCA_FOR_EVER;
            timer->due = timer->armed ? now + timer->interval : 0;
        }
        if (timer->armed && timer->due - now < next) {
            next = timer->due - now;
        }
    }
    return next;
}
