#include "support.h"

static swco_cond *cond;
static bool finished;

static void *note_twice(void *name) {
    note(name);
    CHECK(swco_task_yield() == 0);
    note(name);
    return name;
}

static void *yield_through_the_core(void *name) {
    note(name);
    CHECK(swco_yield(NULL).error == SWCO_OK);
    note(name);
    return NULL;
}

static void yield_is_round_robin(void) {
    start(note_twice, "a");
    start(yield_through_the_core, "b");
    start(note_twice, "c");
    CHECK(swco_run() == 0);
    expect_notes("a b c a b c");
}

static void *join_a_child(void *unused) {
    swco_task *child = NULL;
    void *result = NULL;
    CHECK_FAILS(swco_join(swco_task_self(), NULL), EDEADLK);
    CHECK_FAILS(swco_run(), EPERM);
    CHECK(swco_spawn(&child, note_twice, "child", 0) == 0 && swco_join(child, &result) == 0);
    note(result);
    return unused;
}

static void join_gives_the_result(void) {
    start(join_a_child, NULL);
    CHECK(swco_run() == 0);
    expect_notes("child child child");

    swco_task *task = NULL;
    CHECK(swco_spawn(&task, note_twice, "a", 0) == 0);
    CHECK_FAILS(swco_join(task, NULL), EPERM);
    CHECK(swco_run() == 0 && swco_join(task, NULL) == 0);
    expect_notes("a a");
}

static void *sleep_exactly(void *arg) {
    int64_t ms = *(const int64_t *)arg;
    int64_t before = virtual_ms();
    errno = (int)(ms % 100);
    CHECK(swco_sleep(ms) == 0 && virtual_ms() - before == ms && errno == ms % 100);
    jump_wall_clock(ms % 2 ? 86400 : -86400);
    return NULL;
}

static void sleeps_are_exact_and_do_not_tick(void) {
    static const int64_t lengths[] = {HOUR_MS, 0, 60001, 1, 40000, INT64_C(1000) * HOUR_MS, 64, 63};
    long before = epoll_wait_calls();
    for (size_t i = 0; i < COUNT(lengths); i++) {
        start(sleep_exactly, &lengths[i]);
    }
    CHECK(swco_run() == 0);
    CHECK(epoll_wait_calls() - before <= (long)COUNT(lengths));
}

static void *spin_until_finished(void *unused) {
    for (int turns = 0; !finished; turns++) {
        CHECK(turns < 100);
        advance_virtual_ms(1);
        swco_task_yield();
    }
    return unused;
}

static void *sleep_then_poll(void *arg) {
    const int *fds = arg;
    swco_sleep(10);
    CHECK(swco_poll(&(struct pollfd){.fd = fds[0], .events = POLLIN}, 1, FOR_EVER) == 1);
    finished = true;
    return NULL;
}

static void *sleep_then_write(void *arg) {
    swco_sleep(20);
    CHECK(write(((const int *)arg)[1], "x", 1) == 1);
    return NULL;
}

static void yielding_starves_nothing(void) {
    int fds[2];
    unix_pair(fds);
    finished = false;
    start(spin_until_finished, NULL);
    start(sleep_then_poll, fds);
    start(sleep_then_write, fds);
    CHECK(swco_run() == 0 && close(fds[0]) == 0 && close(fds[1]) == 0);
}

static void *wait_for_signal(void *name) {
    CHECK(swco_cond_wait(cond, HOUR_MS) == 0);
    note(name);
    /* The cancelled time-out must not end this. */
    return sleep_exactly(&(int64_t){INT64_C(2) * HOUR_MS});
}

static void *time_out(void *unused) {
    int64_t before = virtual_ms();
    CHECK_FAILS(swco_cond_wait(cond, 0), ETIMEDOUT);
    CHECK_FAILS(swco_cond_wait(cond, 5), ETIMEDOUT);
    CHECK(virtual_ms() - before == 5);
    note("timeout");
    return unused;
}

static void *signal_then_broadcast(void *unused) {
    swco_sleep(10);
    swco_cond_signal(cond);
    swco_sleep(10);
    note("all:");
    swco_cond_broadcast(cond);
    return unused;
}

static void signals_go_to_the_oldest_waiter(void) {
    swco_cond_signal(cond);
    start(time_out, NULL);
    start(wait_for_signal, "a");
    start(wait_for_signal, "b");
    start(wait_for_signal, "c");
    start(signal_then_broadcast, NULL);
    CHECK(swco_run() == 0);
    expect_notes("timeout a all: b c");
}

static void *signal_and_hold_the_thread(void *unused) {
    swco_cond_signal(cond);
    advance_virtual_ms(HOUR_MS);
    return unused;
}

static void a_signal_is_not_lost_to_a_later_time_out(void) {
    start(wait_for_signal, "a");
    start(signal_and_hold_the_thread, NULL);
    CHECK(swco_run() == 0);
    expect_notes("a");
}

static void *wait_beyond_the_clock(void *unused) {
    CHECK(swco_cond_wait(cond, INT64_MAX) == 0);
    note("woken");
    return unused;
}

static void deadlock_is_reported_and_can_be_mended(void) {
    start(wait_beyond_the_clock, NULL);
    CHECK_FAILS(swco_run(), EDEADLK);
    CHECK_FAILS(swco_cond_destroy(cond), EBUSY);
    swco_cond_signal(cond);
    CHECK(swco_run() == 0);
    expect_notes("woken");
}

static void refuse_to_wait(void *unused) {
    (void)unused;
    CHECK(swco_task_self() == NULL);
    CHECK_FAILS(swco_sleep(1), EPERM);
    CHECK_FAILS(swco_task_yield(), EPERM);
    CHECK_FAILS(swco_poll(NULL, 0, 1), EPERM);
    CHECK_FAILS(swco_cond_wait(cond, 1), EPERM);
    note("refused");
}

static void *resume_a_bare_coroutine(void *unused) {
    swco *bare = NULL;
    CHECK(swco_create(&bare, refuse_to_wait, NULL, 0) == SWCO_OK);
    CHECK(swco_resume(bare, NULL).error == SWCO_OK && swco_destroy(bare) == SWCO_OK);
    CHECK(swco_sleep(1) == 0);
    return unused;
}

static void misuse_is_refused(void) {
    refuse_to_wait(NULL);
    CHECK_FAILS(swco_spawn(NULL, NULL, NULL, 0), EINVAL);
    CHECK_FAILS(swco_spawn(NULL, note_twice, NULL, SIZE_MAX), EINVAL);
    CHECK_FAILS(swco_spawn_shared(NULL, note_twice, NULL, NULL), EINVAL);
    start(resume_a_bare_coroutine, NULL);
    CHECK(swco_run() == 0);
    expect_notes("refused refused");
}

int main(void) {
    CHECK(swco_run() == 0 && swco_cond_create(&cond) == 0);
    RUN(yield_is_round_robin);
    RUN(join_gives_the_result);
    RUN(sleeps_are_exact_and_do_not_tick);
    RUN(yielding_starves_nothing);
    RUN(signals_go_to_the_oldest_waiter);
    RUN(a_signal_is_not_lost_to_a_later_time_out);
    RUN(deadlock_is_reported_and_can_be_mended);
    RUN(misuse_is_refused);
    return swco_cond_destroy(cond);
}
