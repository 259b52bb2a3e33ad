/* Mutexes, cancelling and stopping, under virtual time. */
#include "hooked.h"

#include "../scheduler/scheduler.h"

#include <signal.h>
#include <sys/socket.h>
#include <time.h>

static swco_mutex *mutex;
static swco_cond *cond;
static swco_task *victim;
static int fds[2];

static void *hold_across_a_sleep(void *name) {
    CHECK_FAILS(swco_mutex_unlock(mutex), EPERM);
    CHECK(swco_mutex_lock(mutex, FOR_EVER) == 0);
    CHECK_FAILS(swco_mutex_lock(mutex, FOR_EVER), EDEADLK);
    note(name);
    swco_sleep(10);
    note(name);
    CHECK_FAILS(swco_mutex_destroy(mutex), EBUSY);
    CHECK(swco_mutex_unlock(mutex) == 0);
    return NULL;
}

static void *give_up(void *unused) {
    int64_t before = virtual_ms();
    CHECK_FAILS(swco_mutex_lock(mutex, 0), ETIMEDOUT);
    CHECK_FAILS(swco_mutex_lock(mutex, 5), ETIMEDOUT);
    CHECK(virtual_ms() - before == 5);
    return unused;
}

static void a_mutex_lets_one_task_in_at_a_time(void) {
    start(hold_across_a_sleep, "a");
    start(give_up, NULL);
    start(hold_across_a_sleep, "b");
    start(hold_across_a_sleep, "c");
    CHECK(swco_run() == 0);
    expect_notes("a a b b c c");
}

static void *sleep_an_hour(void *unused) {
    swco_sleep(HOUR_MS);
    return unused;
}

static void wait_in_every_way(void) {
    struct pollfd entry = {.fd = fds[0], .events = POLLIN};
    const struct timespec hour = {.tv_sec = 3600};
    swco_task *sleeper = NULL;
    char byte = 0;
    victim = swco_task_self();
    CHECK(swco_spawn(&sleeper, sleep_an_hour, NULL, 0) == 0);
    CHECK_FAILS(swco_sleep(HOUR_MS), ECANCELED);
    CHECK_FAILS(swco_poll(&entry, 1, FOR_EVER), ECANCELED);
    CHECK_FAILS(swco_cond_wait(cond, FOR_EVER), ECANCELED);
    CHECK_FAILS(swco_mutex_lock(mutex, FOR_EVER), ECANCELED);
    CHECK_FAILS(swco_join(sleeper, NULL), ECANCELED);
    CHECK_FAILS(read(fds[0], &byte, 1), ECANCELED);
    CHECK_FAILS(select(0, NULL, NULL, NULL, NULL), ECANCELED);
    CHECK_FAILS(nanosleep(&hour, NULL), ECANCELED);
    CHECK(clock_nanosleep(CLOCK_MONOTONIC, 0, &hour, NULL) == ECANCELED && sleep(10) == 10);
    victim = NULL;
    CHECK(swco_cancel(sleeper) == 0 && swco_join(sleeper, NULL) == 0);
}

static void cancel_again_and_again(void) {
    CHECK(swco_mutex_lock(mutex, 0) == 0);
    while (swco_sleep(1) == 0 && victim) {
        CHECK(swco_cancel(victim) == 0);
    }
    CHECK(swco_mutex_unlock(mutex) == 0);
}

static void run_pair(void (*first)(void), void (*second)(void)) {
    int64_t before = virtual_ms();
    unix_pair(fds);
    start_hooked(first);
    start_hooked(second);
    CHECK(swco_run() == 0 && close(fds[0]) == 0 && close(fds[1]) == 0);
    CHECK(virtual_ms() - before < 100);
}

static void write_too_much(void) {
    static const char block[4 << 20];
    victim = swco_task_self();
    ssize_t written = write(fds[0], block, sizeof block);
    CHECK(written > 0 && (size_t)written < sizeof block);
    victim = NULL;
    CHECK_FAILS(swco_sleep(HOUR_MS), ECANCELED);
    CHECK(swco_sleep(1) == 0);
}

static void wait_for_a_signal(void) {
    victim = swco_task_self();
    CHECK(swco_cond_wait(cond, FOR_EVER) == 0);
    CHECK_FAILS(swco_cond_wait(cond, FOR_EVER), ECANCELED);
}

static void signal_and_cancel(void) {
    swco_cond_signal(cond);
    CHECK(swco_cancel(victim) == 0);
}

static void a_cancellation_ends_one_wait_and_is_never_lost(void) {
    run_pair(wait_in_every_way, cancel_again_and_again);
    run_pair(write_too_much, cancel_again_and_again);
    run_pair(wait_for_a_signal, signal_and_cancel);
}

static void on_signal(int number) {
    (void)number;
    swco_stop();
}

static void *raise_and_go_on(void *unused) {
    CHECK(raise(SIGUSR1) == 0 && swco_sleep(HOUR_MS) == 0);
    note("finished");
    return unused;
}

static void a_handler_stops_the_loop_and_the_tasks_stay(void) {
    CHECK(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL) == 0);
    start(raise_and_go_on, NULL);
    CHECK_FAILS(swco_run(), EINTR);
    note("stopped");
    CHECK(swco_run() == 0);
    expect_notes("stopped finished");
}

enum { READERS = 1000 };

static void read_a_byte_alone(void) {
    char byte = 0;
    CHECK(read(fds[0], &byte, 1) == 1 && swco_rt_scheduler->ready.first == NULL);
}

static void feed_the_readers(void) {
    static const char bytes[READERS];
    CHECK(usleep(1000) == 0 && write(fds[1], bytes, 1) == 1);
    CHECK(usleep(1000) == 0 && write(fds[1], bytes, READERS - 1) == READERS - 1);
}

static void a_byte_wakes_one_reader(void) {
    unix_pair(fds);
    for (int i = 0; i < READERS; i++) {
        start_hooked(read_a_byte_alone);
    }
    start_hooked(feed_the_readers);
    CHECK(swco_run() == 0 && close(fds[0]) == 0 && close(fds[1]) == 0);
}

int main(void) {
    CHECK(swco_mutex_create(&mutex) == 0 && swco_cond_create(&cond) == 0);
    CHECK_FAILS(swco_mutex_lock(mutex, 0), EPERM);
    RUN(a_mutex_lets_one_task_in_at_a_time);
    RUN(a_cancellation_ends_one_wait_and_is_never_lost);
    RUN(a_handler_stops_the_loop_and_the_tasks_stay);
    RUN(a_byte_wakes_one_reader);
    return swco_mutex_destroy(mutex) + swco_cond_destroy(cond);
}
