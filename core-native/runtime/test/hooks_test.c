/* What the hooks promise beyond the plain calls' results, under virtual time. */
#include "hooked.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <time.h>

static int fds[2];
static bool finished;

static void run_pair(void (*first)(void), void (*second)(void)) {
    unix_pair(fds);
    start_hooked(first);
    if (second) {
        start_hooked(second);
    }
    CHECK(swco_run() == 0 && close(fds[0]) == 0 && close(fds[1]) == 0);
}

#define CHECK_TAKES(ms, condition)                                                                 \
    do {                                                                                           \
        int64_t before = virtual_ms();                                                             \
        CHECK(condition);                                                                          \
        CHECK(virtual_ms() - before == (ms));                                                      \
    } while (0)

static void sleep_every_way(void) {
    const struct timespec hour = {.tv_sec = 3600};
    struct timeval wait = {.tv_sec = 3600};
    CHECK_TAKES(HOUR_MS, sleep(3600) == 0);
    CHECK_TAKES(2, usleep(1001) == 0);
    CHECK_TAKES(0, usleep(0) == 0);
    CHECK_TAKES(HOUR_MS, nanosleep(&hour, NULL) == 0);
    CHECK_TAKES(HOUR_MS, clock_nanosleep(CLOCK_REALTIME, 0, &hour, NULL) == 0);
    CHECK_TAKES(HOUR_MS, poll(NULL, 0, HOUR_MS) == 0);
    CHECK_TAKES(HOUR_MS, ppoll(NULL, 0, &hour, NULL) == 0);
    CHECK_TAKES(HOUR_MS, select(0, NULL, NULL, NULL, &wait) == 0 && wait.tv_sec == 0);
    for (clockid_t clock = CLOCK_REALTIME; clock <= CLOCK_MONOTONIC; clock++) {
        struct timespec end;
        clock_gettime(clock, &end);
        end.tv_sec += 3;
        CHECK_TAKES(3000, clock_nanosleep(clock, TIMER_ABSTIME, &end, NULL) == 0);
    }
}

static void time_out_both_ways(void) {
    if (!can_test_socket_timeouts()) {
        return;
    }
    const struct timeval hour = {.tv_sec = 3600};
    char byte = 0;
    int duplicate = dup(fds[0]);
    CHECK(setsockopt(duplicate, SOL_SOCKET, SO_RCVTIMEO, &hour, sizeof hour) == 0);
    CHECK_TAKES(HOUR_MS, read(fds[0], &byte, 1) == -1 && errno == EAGAIN);
    CHECK(setsockopt(duplicate, SOL_SOCKET, SO_SNDTIMEO, &hour, sizeof hour) == 0);
    fill(fds[0]);
    CHECK_TAKES(HOUR_MS, write(fds[0], &byte, 1) == -1 && errno == EAGAIN);
    CHECK(close(duplicate) == 0);
}

static void sleeps_and_time_outs_are_exact(void) {
    run_pair(sleep_every_way, time_out_both_ways);
}

static void send_a_byte_later(void) {
    usleep(1000);
    CHECK(write(fds[1], "x", 1) == 1);
}

/* The size is hidden from the compiler, so that _FORTIFY_SOURCE checks it at run time. */
static void read_a_late_byte(void) {
    static volatile size_t size = 8;
    char buffer[8];
    start_hooked(send_a_byte_later);
    CHECK_TAKES(1, read(fds[0], buffer, size) == 1);
}

static void send_messages_later(void) {
    struct mmsghdr batch = {.msg_hdr = {.msg_iov = &(struct iovec){"x", 1}, .msg_iovlen = 1}};
    usleep(1000);
    CHECK(sendmsg(fds[1], &batch.msg_hdr, 0) == 1);
    usleep(1000);
    CHECK(sendmmsg(fds[1], &batch, 1, 0) == 1);
}

static void receive_late_messages(void) {
    char byte = 0;
    struct mmsghdr batch = {.msg_hdr = {.msg_iov = &(struct iovec){&byte, 1}, .msg_iovlen = 1}};
    struct timespec wait = {.tv_sec = 2};
    CHECK_TAKES(1, recvmsg(fds[0], &batch.msg_hdr, 0) == 1);
    CHECK_TAKES(1, recvmmsg(fds[0], &batch, 1, 0, &wait) == 1);
    CHECK(wait.tv_sec == 1 && wait.tv_nsec == 999000000);
    if (can_test_socket_timeouts()) {
        const struct timeval hour = {.tv_sec = 3600};
        CHECK(setsockopt(fds[0], SOL_SOCKET, SO_SNDTIMEO, &hour, sizeof hour) == 0);
        fill(fds[0]);
        CHECK_TAKES(HOUR_MS, sendmsg(fds[0], &batch.msg_hdr, 0) == -1 && errno == EAGAIN);
        CHECK_TAKES(HOUR_MS, sendmmsg(fds[0], &batch, 1, 0) == -1 && errno == EAGAIN);
    }
}

static void messages_suspend_only_their_task(void) {
    run_pair(receive_late_messages, send_messages_later);
}

static void sleep_into_2038(void) {
    const int64_t last_32_bit_second = INT32_MAX;
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    int64_t jump = last_32_bit_second - end.tv_sec;
    jump_wall_clock(jump);
    end.tv_sec = (time_t)(last_32_bit_second + 3);
    CHECK_TAKES(3000, clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &end, NULL) == 0);
    jump_wall_clock(-jump);
}

/* Outside a task each call goes to libc, and must reach the function that takes these types. */
static void times_and_offsets_keep_their_width(void) {
    const struct timespec invalid = {.tv_nsec = -1};
    CHECK_FAILS(nanosleep(&invalid, NULL), EINVAL);
    CHECK(clock_nanosleep(CLOCK_MONOTONIC, 0, &invalid, NULL) == EINVAL);
    /* glibc 2.36's fortified wrapper passes a 64-bit time to the 32-bit function. */
    __typeof__(&ppoll) volatile unfortified_ppoll = ppoll;
    CHECK_FAILS(unfortified_ppoll(NULL, 0, &invalid, NULL), EINVAL);
    CHECK_FAILS(select(0, NULL, NULL, NULL, &(struct timeval){.tv_usec = -1}), EINVAL);

    FILE *file = tmpfile();
    struct flock lock = {
        .l_type = F_WRLCK, .l_start = (off_t)1 << (8 * sizeof(off_t) - 8), .l_len = 1};
    struct flock found = {.l_type = F_WRLCK};
    CHECK(file && fcntl(fileno(file), F_OFD_SETLK, &lock) == 0);
    CHECK(fcntl(fileno(file), F_GETLK, &found) == 0 && fclose(file) == 0);
    CHECK(found.l_type == F_WRLCK && found.l_start == lock.l_start && found.l_len == 1);

    if (sizeof(time_t) == sizeof(int64_t)) {
        run_pair(sleep_into_2038, NULL);
    }
}

static void change_settings_through_a_duplicate(void) {
    char byte = 0;
    int duplicate = dup(fds[0]);
    read_a_late_byte();
    CHECK(fcntl(duplicate, F_SETFL, O_NONBLOCK) == 0);
    CHECK_FAILS(read(fds[0], &byte, 1), EAGAIN);
    CHECK(ioctl(duplicate, FIONBIO, &(int){0}) == 0 && close(duplicate) == 0);
    read_a_late_byte();
    time_out_both_ways();
}

static void settings_are_shared_by_duplicates(void) {
    run_pair(change_settings_through_a_duplicate, NULL);
}

static void read_until_closed(void) {
    char byte = 0;
    CHECK_FAILS(read(fds[0], &byte, 1), EBADF);
    note("closed");
}

static void replace_under_the_reader(void) {
    int others[2];
    unix_pair(others);
    CHECK_FAILS(dup2(999, fds[0]), EBADF);
    CHECK(dup2(fds[0], fds[0]) == fds[0]);
    usleep(1000);
    note("replace");
    CHECK(dup2(others[0], fds[0]) == fds[0] && write(others[1], "x", 1) == 1);
    CHECK(close(others[0]) == 0 && close(others[1]) == 0);
}

static void reopen(int (*closer)(int)) {
    int number = fds[0];
    CHECK(closer(fds[0]) == 0 && close(fds[1]) == 0);
    unix_pair(fds);
    CHECK(fds[0] == number);
}

static int close_as_a_stream(int fd) {
    return fclose(fdopen(fd, "r"));
}

static void close_under_the_reader(void) {
    reopen(close);
    CHECK(write(fds[1], "x", 1) == 1);
}

static void fclose_under_the_reader(void) {
    reopen(close_as_a_stream);
    CHECK(write(fds[1], "x", 1) == 1);
}

static void a_reader_never_gets_the_next_file(void) {
    run_pair(read_until_closed, close_under_the_reader);
    run_pair(read_until_closed, fclose_under_the_reader);
    run_pair(read_until_closed, replace_under_the_reader);
    expect_notes("closed closed replace closed");
}

static void *reopen_on_this_thread(void *unused) {
    reopen(close);
    return unused;
}

/* The duplicate keeps a registration alive that can no longer be removed, and that fires. */
static void have_another_thread_reopen(void) {
    read_a_late_byte();
    int duplicate = dup(fds[0]);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, reopen_on_this_thread, NULL) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    read_a_late_byte();
    CHECK(close(duplicate) == 0);
}

static void a_close_on_another_thread_is_noticed(void) {
    run_pair(have_another_thread_reopen, NULL);
}

static void read_what_is_always_there(void) {
    char byte = 0;
    for (int reads = 0; !finished; reads++) {
        CHECK(reads < 1000 && write(fds[1], "x", 1) == 1 && read(fds[0], &byte, 1) == 1);
    }
}

static void finish(void) {
    finished = true;
}

static void a_busy_socket_starves_nothing(void) {
    finished = false;
    run_pair(read_what_is_always_there, finish);
}

static void leave_a_byte_unread(void) {
    read_a_late_byte();
    CHECK(write(fds[1], "x", 1) == 1);
    long before = epoll_wait_calls();
    sleep(1);
    CHECK(epoll_wait_calls() - before <= 2);
}

static void unread_input_does_not_spin_the_loop(void) {
    run_pair(leave_a_byte_unread, NULL);
}

int main(void) {
    CHECK_FAILS(swco_hooks_enable(true), EPERM);
    RUN(sleeps_and_time_outs_are_exact);
    RUN(messages_suspend_only_their_task);
    RUN(times_and_offsets_keep_their_width);
    RUN(settings_are_shared_by_duplicates);
    RUN(a_reader_never_gets_the_next_file);
    RUN(a_close_on_another_thread_is_noticed);
    RUN(a_busy_socket_starves_nothing);
    RUN(unread_input_does_not_spin_the_loop);
    return 0;
}
