/* State Threads' time-outs follow the wall clock (runtime.wall-clock).
 *
 *   gcc st_wall_clock.c -l:libst.a && ./a.out
 *
 * Setting the machine's clock would disturb everything on it, so this program has its own. */
#include <st.h>
#include <stdio.h>
#include <sys/time.h>
#include <time.h>

static time_t wall_offset;

int gettimeofday(struct timeval *restrict time, void *restrict zone) {
    (void)zone;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *time = (struct timeval){now.tv_sec + wall_offset, now.tv_nsec / 1000};
    return 0;
}

static void *set_clock_forward(void *unused) {
    wall_offset += 3600;
    st_usleep(1000);
    return unused;
}

int main(void) {
    st_init();
    st_thread_create(set_clock_forward, NULL, 0, 0);
    struct timespec before, after;
    clock_gettime(CLOCK_MONOTONIC, &before);
    st_sleep(30);
    clock_gettime(CLOCK_MONOTONIC, &after);
    long slept = after.tv_sec - before.tv_sec;
    printf("%s: st_sleep(30) took %ld s\n", slept < 29 ? "FOUND" : "not found", slept);
    return slept < 29;
}
