/* Descriptors that are closed behind the scheduler's back, under virtual time. */
#include "hooked.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

enum { FIRST = 3, BEYOND = 64 };

static int fds[2];
static void (*close_all)(void);
static void (*open_pair)(int fds[2]);

static void close_by_hook(void) {
    for (int fd = FIRST; fd < BEYOND; fd++) {
        close(fd);
    }
}

static void close_by_range(void) {
    closefrom(FIRST);
}

static void close_unseen(void) {
    for (int fd = FIRST; fd < BEYOND; fd++) {
        syscall(SYS_close, fd);
    }
}

static void open_unseen(int pair[2]) {
    CHECK(syscall(SYS_socketpair, AF_UNIX, SOCK_STREAM, 0, pair) == 0);
}

static void write_later(void) {
    CHECK(usleep(1000) == 0 && write(fds[1], "hi", 2) == 2);
}

static void read_what_comes(void) {
    char text[4] = "";
    start_hooked(write_later);
    CHECK(read(fds[0], text, 3) == 2);
    note(text);
}

/* The new sockets get the numbers that the scheduler had. */
static void close_all_and_go_on(void) {
    close_all();
    open_pair(fds);
    CHECK(fds[0] == FIRST);
    read_what_comes();
    CHECK(fcntl(fds[0], F_GETFD) >= 0 && fcntl(fds[1], F_GETFD) >= 0);
}

static void read_until_closed(void) {
    char byte = 0;
    CHECK_FAILS(read(fds[0], &byte, 1), EBADF);
    note("closed");
}

static void poll_until_closed(void) {
    struct pollfd entry = {.fd = fds[0], .events = POLLIN};
    CHECK(poll(&entry, 1, FOR_EVER) == 1 && entry.revents == POLLNVAL);
    note("invalid");
}

static void close_only_the_socket(void) {
    CHECK(syscall(SYS_close, fds[0]) == 0);
}

static void close_under_waiters(void (*closer)(void)) {
    int64_t before = virtual_ms();
    unix_pair(fds);
    /* Above the numbers that a new epoll instance gets. */
    CHECK(dup2(fds[0], BEYOND - 1) == BEYOND - 1 && close(fds[0]) == 0);
    fds[0] = BEYOND - 1;
    start_hooked(poll_until_closed);
    start_hooked(read_until_closed);
    start_hooked(closer);
    CHECK(swco_run() == 0 && virtual_ms() - before <= 2000);
    expect_notes("invalid closed");
}

/* The scheduler believes that the number is registered already. */
static void reuse_a_number_unseen(void) {
    unix_pair(fds);
    read_what_comes();
    int number = fds[0];
    CHECK(syscall(SYS_close, fds[0]) == 0 && syscall(SYS_close, fds[1]) == 0);
    open_unseen(fds);
    CHECK(fds[0] == number);
    read_what_comes();
}

static void no_close_strands_a_task_or_ends_the_loop(void) {
    void (*const closers[])(void) = {close_by_hook, close_by_range, close_unseen};
    for (size_t i = 0; i < 2 * COUNT(closers); i++) {
        close_all = closers[i / 2];
        open_pair = i % 2 == 0 ? unix_pair : open_unseen;
        close_by_hook();
        start_hooked(close_all_and_go_on);
        CHECK(swco_run() == 0);
        expect_notes("hi");
        close_under_waiters(close_all);
    }
    close_under_waiters(close_only_the_socket);
    start_hooked(reuse_a_number_unseen);
    CHECK(swco_run() == 0);
    expect_notes("hi hi");
}

int main(void) {
    RUN(no_close_strands_a_task_or_ends_the_loop);
    return 0;
}
