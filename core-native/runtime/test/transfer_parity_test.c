#include "parity.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <time.h>

/* More than any socket or pipe holds, with the buffers that the tests set. */
enum { LARGE = 1 << 20, SOCKET_BUFFER = 1 << 16 };

static unsigned char pattern[LARGE];
static unsigned char received[LARGE];
static void *unreadable;

static void small_tcp(void) {
    tcp();
    CHECK(setsockopt(near, SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_BUFFER}, sizeof(int)) == 0);
    CHECK(setsockopt(far, SOL_SOCKET, SO_RCVBUF, &(int){SOCKET_BUFFER}, sizeof(int)) == 0);
}

static void regular_file(void) {
    near = memfd_create("parity", 0);
    far = -1;
    CHECK(near >= 0);
}

static void counter(void) {
    near = eventfd(0, 0);
    far = dup(near);
    CHECK(near >= 0 && far >= 0);
}

static void send_eight_and_hang_up(void) {
    dawdle();
    CHECK(write(far, "abcdefgh", 8) == 8);
    hang_up();
}

static void read_to_the_end(void) {
    char text[8] = "";
    struct iovec parts[] = {{text, 0}, {text + 1, 2}, {text + 3, 1}};
    RECORD(read(near, text, 0));
    RECORD(readv(near, parts, 1));
    RECORD(read(near, text, 1));
    RECORD(readv(near, parts, 3));
    RECORD(strcmp(text, "abcd"));
    RECORD(read(near, text, 8));
    RECORD(read(near, text, 8));
    RECORD(fcntl(near, F_GETFL));
}

static void read_a_count(void) {
    uint64_t count = 0;
    RECORD(read(near, &count, sizeof count));
    RECORD(count);
}

static void make_mistakes(void) {
    static volatile int negative = -1;
    char byte = 0;
    struct iovec part = {&byte, 1};
    RECORD(read(999, &byte, 1));
    RECORD(write(negative, &byte, 1));
    RECORD(readv(near, &part, negative));
    RECORD(writev(near, &part, 0));
    RECORD(write(near, &byte, 0));
    RECORD(write(near, unreadable, 1));
    RECORD(recv(near, &byte, 1, MSG_DONTWAIT));
    /* With a 64-bit time_t, a 32-bit libc reads the header itself unless it is NULL. */
    RECORD(recvmsg(near, sizeof(time_t) > sizeof(long) ? NULL : unreadable, 0));
    RECORD(sendmsg(near, unreadable, 0));
    RECORD(send(near, &byte, 1, 0));
    RECORD(write(near, &byte, 1));
    RECORD(fcntl(near, F_SETFL, O_NONBLOCK | O_APPEND));
    RECORD(fcntl(near, F_GETFL));
    RECORD(read(near, &byte, 1));
    RECORD(close(999));
    RECORD(dup3(near, near, 0));
}

static void ask_for_what_never_waits(void) {
    char byte = 0;
    RECORD(recv(near, &byte, 1, MSG_OOB));
    RECORD(recv(near, &byte, 1, MSG_ERRQUEUE));
}

static void write_a_lot(void) {
    struct iovec parts[] = {{pattern, 3}, {pattern, 0}, {pattern + 3, LARGE - 3}};
    RECORD(write(near, pattern, LARGE));
    RECORD(writev(near, parts, 3));
    RECORD(fcntl(near, F_GETFL));
}

static void verify_a_lot(void) {
    for (int copy = 0; copy < 2; copy++) {
        for (size_t done = 0; done < LARGE;) {
            ssize_t count = read(far, received + done, LARGE - done);
            CHECK(count > 0);
            done += count;
        }
        CHECK(memcmp(received, pattern, LARGE) == 0);
    }
}

/* The pipe polls as full after the first write, yet has room for the second. */
static void top_up_a_pipe(void) {
    RECORD(write(near, pattern, fcntl(near, F_GETPIPE_SZ) - 1));
    RECORD(write(near, pattern, 1));
}

static void take_a_byte_and_hang_up(void) {
    CHECK(read(far, received, 1) == 1);
    hang_up();
}

static void write_into_a_hang_up(void) {
    ssize_t count = write(near, pattern, LARGE);
    RECORD(count > 0 && count < LARGE);
    RECORD(write(near, pattern, 1));
    RECORD(write(near, pattern, 1));
}

static void dribble_and_hang_up(void) {
    for (int i = 0; i < 5; i++) {
        dawdle();
        CHECK(write(far, &"abcde"[i], 1) == 1);
    }
    hang_up();
}

static void wait_for_all(void) {
    char text[8] = "";
    struct iovec parts[] = {{text, 1}, {text + 1, 2}};
    RECORD(recvmsg(near, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_WAITALL));
    RECORD(recv(near, text + 3, 4, MSG_WAITALL));
    RECORD(strcmp(text, "abcde"));
}

static void peek_at_all(void) {
    char text[8] = "";
    RECORD(recv(near, text, 3, MSG_WAITALL | MSG_PEEK));
    RECORD(recv(near, text, 7, MSG_WAITALL | MSG_PEEK));
    RECORD(strcmp(text, "abcde"));
}

static void send_and_reset(void) {
    const struct linger at_once = {.l_onoff = 1};
    CHECK(setsockopt(far, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once) == 0);
    send_eight_and_hang_up();
}

static void wait_for_all_until_reset(void) {
    RECORD(recv(near, received, 100, MSG_WAITALL));
    RECORD(recv(near, received, 100, MSG_WAITALL));
}

static void time_out(void) {
    set_timeout(near, SO_RCVTIMEO);
    set_timeout(near, SO_SNDTIMEO);
    RECORD(read(near, received, 1));
    CHECK(write(far, "ab", 2) == 2);
    RECORD(recv(near, received, 3, MSG_WAITALL));
    RECORD(send(near, pattern, LARGE, 0));
    RECORD(send(near, pattern, LARGE, 0));
}

static void send_datagrams(void) {
    struct iovec part = {pattern, 6};
    struct mmsghdr messages[2] = {{.msg_hdr = {.msg_iov = &part, .msg_iovlen = 1}},
                                  {.msg_hdr = {.msg_iov = &part, .msg_iovlen = 1}}};
    dawdle();
    CHECK(write(far, pattern, 0) == 0 && sendmmsg(far, messages, 2, 0) == 2);
    dawdle();
    CHECK(sendmmsg(far, messages, 2, 0) == 2);
}

/* Where the kernel lacks the 64-bit call, as QEMU does, a 32-bit libc succeeds with ENOSYS set. */
static int receive_two(struct mmsghdr messages[2], int flags) {
    int before = errno;
    int count = recvmmsg(near, messages, 2, flags, NULL);
    errno = count >= 0 && errno == ENOSYS ? before : errno;
    return count;
}

static void receive_datagrams(void) {
    struct iovec part = {received, 4};
    struct mmsghdr messages[2] = {{.msg_hdr = {.msg_iov = &part, .msg_iovlen = 1}},
                                  {.msg_hdr = {.msg_iov = &part, .msg_iovlen = 1}}};
    RECORD(read(near, received, 8));
    RECORD(recv(near, received, 8, MSG_WAITALL));
    RECORD(receive_two(messages, 0));
    RECORD(messages[1].msg_len + messages[1].msg_hdr.msg_flags);
    RECORD(receive_two(messages, MSG_WAITFORONE));
    RECORD(send(near, pattern, LARGE, 0));
}

static void poll_and_select(void) {
    fd_set reads;
    fd_set exceptions;
    FD_ZERO(&reads);
    FD_SET(near, &reads);
    exceptions = reads;
    RECORD(select(near + 1, &reads, NULL, &exceptions, NULL));
    RECORD(FD_ISSET(near, &reads) * 2 + FD_ISSET(near, &exceptions));
    struct pollfd entry = {.fd = near};
    RECORD(poll(&entry, 1, FOR_EVER));
    RECORD(entry.revents);
    RECORD(select(near + 1, NULL, NULL, &reads, &(struct timeval){.tv_usec = 1000}));
    RECORD(FD_ISSET(near, &reads));
    FD_SET(40, &reads);
    RECORD(select(41, &reads, NULL, NULL, NULL));
    RECORD(poll(unreadable, 1, 1));
    RECORD(nanosleep(&(struct timespec){.tv_nsec = -1}, NULL));
}

int main(void) {
    for (size_t i = 0; i < LARGE; i++) {
        pattern[i] = (unsigned char)(i % 251);
    }
    unreadable = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    COMPARE(read_pipe, read_to_the_end, send_eight_and_hang_up);
    COMPARE(unix_stream, read_to_the_end, send_eight_and_hang_up);
    COMPARE(tcp, read_to_the_end, send_eight_and_hang_up);
    COMPARE(counter, read_a_count, send_eight_and_hang_up);
    COMPARE(read_pipe, make_mistakes, NULL);
    COMPARE(write_pipe, make_mistakes, NULL);
    COMPARE(unix_stream, make_mistakes, NULL);
    COMPARE(unix_datagrams, make_mistakes, NULL);
    COMPARE(tcp, make_mistakes, NULL);
    COMPARE(regular_file, make_mistakes, NULL);
    COMPARE(tcp, ask_for_what_never_waits, NULL);
    COMPARE(write_pipe, write_a_lot, verify_a_lot);
    COMPARE(unix_stream, write_a_lot, verify_a_lot);
    COMPARE(small_tcp, write_a_lot, verify_a_lot);
    COMPARE(write_pipe, top_up_a_pipe, NULL);
    COMPARE(write_pipe, write_into_a_hang_up, take_a_byte_and_hang_up);
    COMPARE(unix_stream, write_into_a_hang_up, take_a_byte_and_hang_up);
    COMPARE(small_tcp, write_into_a_hang_up, take_a_byte_and_hang_up);
    COMPARE(unix_stream, wait_for_all, dribble_and_hang_up);
    COMPARE(tcp, wait_for_all, dribble_and_hang_up);
    COMPARE(tcp, peek_at_all, dribble_and_hang_up);
    COMPARE(tcp, wait_for_all_until_reset, send_and_reset);
    if (can_test_socket_timeouts()) {
        COMPARE(unix_stream, time_out, NULL);
    }
    COMPARE(unix_datagrams, receive_datagrams, send_datagrams);
    COMPARE(read_pipe, poll_and_select, send_eight_and_hang_up);
    return 0;
}
