/* swco_poll, without the hooks. */
#include "support.h"

#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>

static int fds[2];

static int poll_one(int fd, short events, int64_t timeout_ms) {
    struct pollfd entry = {.fd = fd, .events = events};
    int ready = swco_poll(&entry, 1, timeout_ms);
    CHECK(ready == (entry.revents != 0));
    return entry.revents;
}

static void run_and_close(void) {
    CHECK(swco_run() == 0 && close(fds[0]) == 0 && close(fds[1]) == 0);
}

static void *await_input(void *name) {
    CHECK(poll_one(fds[0], POLLIN, FOR_EVER) == POLLIN);
    note(name);
    return NULL;
}

static void *await_room(void *name) {
    CHECK(poll_one(fds[0], POLLOUT, FOR_EVER) == POLLOUT);
    note(name);
    return NULL;
}

static void *send_a_byte(void *unused) {
    swco_sleep(1);
    CHECK(write(fds[1], "x", 1) == 1);
    return unused;
}

static void *drain_later(void *unused) {
    char block[4096];
    swco_sleep(2);
    note("drain");
    while (recv(fds[1], block, sizeof block, MSG_DONTWAIT) > 0) {
    }
    return unused;
}

static void every_waiter_wakes_for_its_own_event(void) {
    unix_pair(fds);
    fill(fds[0]);
    start(await_input, "a");
    start(await_room, "writer");
    start(await_input, "b");
    start(send_a_byte, NULL);
    start(drain_later, NULL);
    run_and_close();
    expect_notes("a b drain writer");
}

static void *poll_a_mixed_list(void *unused) {
    FILE *file = tmpfile();
    CHECK(file != NULL);
    int64_t before = virtual_ms();
    CHECK(poll_one(fileno(file), POLLIN, FOR_EVER) == POLLIN);
    CHECK(poll_one(999, POLLIN, FOR_EVER) == POLLNVAL);
    CHECK(poll_one(fds[0], POLLIN, 0) == 0 && virtual_ms() == before);

    struct pollfd list[] = {{fds[0], POLLIN, -1},        {-1, POLLIN, -1},
                            {fds[0], POLLPRI, -1},       {fds[0], POLLRDNORM, -1},
                            {fileno(file), POLLPRI, -1}, {fds[1], 0, -1}};
    CHECK(swco_poll(list, COUNT(list), HOUR_MS) == 2 && virtual_ms() - before == 1);
    CHECK(list[0].revents == POLLIN && list[3].revents == POLLRDNORM);
    CHECK(!list[1].revents && !list[2].revents && !list[4].revents && !list[5].revents);

    CHECK(poll_one(fds[0], POLLPRI, HOUR_MS) == 0 && swco_poll(NULL, 0, 7) == 0);
    CHECK(virtual_ms() - before == 1 + HOUR_MS + 7 && fclose(file) == 0);
    return unused;
}

static void lists_mean_what_they_do_to_poll(void) {
    unix_pair(fds);
    start(poll_a_mixed_list, NULL);
    start(send_a_byte, NULL);
    run_and_close();
}

static void *await_close(void *unused) {
    CHECK(poll_one(fds[0], POLLIN, FOR_EVER) == POLLNVAL);
    note("closed");
    return unused;
}

static void reopen(int (*closer)(int)) {
    int number = fds[0];
    CHECK(closer(fds[0]) == 0 && close(fds[1]) == 0);
    unix_pair(fds);
    CHECK(fds[0] == number);
}

static void *close_and_reuse(void *unused) {
    reopen(swco_close);
    CHECK(write(fds[1], "x", 1) == 1);
    return unused;
}

static void close_reaches_a_waiter(void) {
    unix_pair(fds);
    start(await_close, NULL);
    start(await_close, NULL);
    start(close_and_reuse, NULL);
    run_and_close();
    expect_notes("closed closed");
}

static void *await_input_then_reuse(void *unused) {
    await_input("first");
    return close_and_reuse(unused);
}

static void close_reaches_a_waiter_already_woken(void) {
    unix_pair(fds);
    start(await_input_then_reuse, NULL);
    start(await_close, NULL);
    start(send_a_byte, NULL);
    run_and_close();
    expect_notes("first closed");
}

/* The duplicate keeps the old file's registration alive, and that file then hangs up. */
static void *close_unseen_and_reuse(void *unused) {
    int duplicate = dup(fds[0]);
    reopen(close);
    start(send_a_byte, NULL);
    await_input("new");
    CHECK(duplicate >= 0 && close(duplicate) == 0);
    return unused;
}

static void a_plain_close_is_found_on_reuse(void) {
    unix_pair(fds);
    start(await_close, NULL);
    start(close_unseen_and_reuse, NULL);
    run_and_close();
    expect_notes("closed new");
}

static void *fork_and_let_the_child_wait(void *unused) {
    pid_t child = fork();
    if (child == 0) {
        CHECK(write(fds[1], "x", 1) == 1 && swco_sleep(1) == 0 && swco_close(fds[0]) == 0);
        expect_notes("woken");
        _exit(0);
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    return unused;
}

static void parent_and_child_both_get_the_event(void) {
    unix_pair(fds);
    start(await_input, "woken");
    start(fork_and_let_the_child_wait, NULL);
    run_and_close();
    expect_notes("woken");
}

static void *poll_what_is_always_ready(void *unused) {
    for (int polls = 0; poll_one(fds[0], POLLIN | POLLOUT, FOR_EVER) == POLLOUT; polls++) {
        CHECK(polls < 1000);
        advance_virtual_ms(1);
    }
    return unused;
}

static void a_ready_descriptor_starves_nothing(void) {
    unix_pair(fds);
    start(poll_what_is_always_ready, NULL);
    start(send_a_byte, NULL);
    run_and_close();
}

/* Often enough to use up several turns. */
static void *poll_what_is_closed(void *unused) {
    int closed = dup(fds[0]);
    CHECK(closed >= 0 && swco_close(closed) == 0);
    for (int polls = 0; polls < 1000; polls++) {
        struct pollfd entry = {.fd = closed, .events = POLLIN};
        CHECK(swco_poll(&entry, 1, FOR_EVER) == 1 && entry.revents == POLLNVAL);
    }
    return unused;
}

static void a_closed_descriptor_is_invalid_in_every_call(void) {
    unix_pair(fds);
    start(poll_what_is_closed, NULL);
    run_and_close();
}

int main(void) {
    RUN(a_closed_descriptor_is_invalid_in_every_call);
    RUN(a_ready_descriptor_starves_nothing);
    RUN(every_waiter_wakes_for_its_own_event);
    RUN(lists_mean_what_they_do_to_poll);
    RUN(close_reaches_a_waiter);
    RUN(close_reaches_a_waiter_already_woken);
    RUN(a_plain_close_is_found_on_reuse);
    RUN(parent_and_child_both_get_the_event);
    return 0;
}
