#include "parity.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <swco_hooks.h>

static struct sockaddr_storage address;
static socklen_t address_size;

static void find_address_of(int fd) {
    address_size = sizeof address;
    CHECK(getsockname(fd, (struct sockaddr *)&address, &address_size) == 0);
}

static int dial(int fd) {
    return connect(fd, (struct sockaddr *)&address, address_size);
}

static void tcp_listener(void) {
    near = listen_on_loopback(&(struct sockaddr_in){0});
    far = socket(AF_INET, SOCK_STREAM, 0);
    find_address_of(near);
}

/* The port is bound, so that nobody else has it, but nothing listens yet. */
static void tcp_client(void) {
    const struct sockaddr_in any_port = {.sin_family = AF_INET,
                                         .sin_addr = {htonl(INADDR_LOOPBACK)}};
    near = socket(AF_INET, SOCK_STREAM, 0);
    far = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(bind(far, (const struct sockaddr *)&any_port, sizeof any_port) == 0);
    find_address_of(far);
}

/* Binding to no name makes the kernel choose an unused one. */
static void unix_sockets(int type) {
    near = socket(AF_UNIX, type, 0);
    far = socket(AF_UNIX, type, 0);
    CHECK(bind(far, &(struct sockaddr){.sa_family = AF_UNIX}, sizeof(sa_family_t)) == 0);
    find_address_of(far);
}

static void full_unix_backlog(void) {
    unix_sockets(SOCK_STREAM);
    int first = socket(AF_UNIX, SOCK_STREAM, 0);
    CHECK(listen(far, 0) == 0 && dial(first) == 0 && close(first) == 0);
}

static ssize_t send_datagram(int flags) {
    return sendto(near, "x", 1, flags, (struct sockaddr *)&address, address_size);
}

static void full_unix_receiver(void) {
    unix_sockets(SOCK_DGRAM);
    while (send_datagram(MSG_DONTWAIT) == 1) {
    }
}

static void dial_later(void) {
    dawdle();
    CHECK(dial(far) == 0);
}

static void accept_every_way(void) {
    struct sockaddr_in peer = {0};
    socklen_t size = sizeof peer;
    int connection = -1;
    RECORD((connection = accept4(near, (struct sockaddr *)&peer, &size, SOCK_CLOEXEC)) >= 0);
    RECORD(peer.sin_addr.s_addr);
    RECORD(fcntl(connection, F_GETFL));
    RECORD(fcntl(connection, F_GETFD));
    RECORD(accept(connection, NULL, NULL));
    RECORD(accept(999, NULL, NULL));
    RECORD(read(near, &peer, 1));

    int duplicate = dup(near);
    RECORD(fcntl(duplicate, F_GETFL));
    RECORD(ioctl(duplicate, FIONBIO, &(int){1}));
    RECORD(fcntl(near, F_GETFL));
    RECORD(accept(near, NULL, NULL));
    RECORD(fcntl(near, F_SETFL, 0));
    if (can_test_socket_timeouts()) {
        set_timeout(near, SO_RCVTIMEO);
        RECORD(accept(near, NULL, NULL));
    }
    CHECK(close(duplicate) == 0 && close(connection) == 0);
}

static void be_refused_then_accepted(void) {
    RECORD(dial(near));
    RECORD(dial(near));
    RECORD(write(near, "x", 1));
    CHECK(listen(far, 1) == 0);
    RECORD(dial(near));
    RECORD(dial(near));
    RECORD(fcntl(near, F_GETFL));
    RECORD(dial(999));
    RECORD(connect(near, (struct sockaddr *)&address, 1));
}

static void dial_without_blocking(void) {
    CHECK(listen(far, 1) == 0 && fcntl(near, F_SETFL, O_NONBLOCK) == 0);
    RECORD(dial(near));
}

static void time_out_on_a_full_tcp_backlog(void) {
    int first = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(listen(far, 0) == 0 && dial(first) == 0);
    CHECK(poll(&(struct pollfd){.fd = far, .events = POLLIN}, 1, FOR_EVER) == 1);
    set_timeout(near, SO_SNDTIMEO);
    RECORD(dial(near));
    RECORD(dial(near));
    CHECK(close(first) == 0);
}

static void dial_once(void) {
    RECORD(dial(near));
}

static void dial_with_a_timeout(void) {
    set_timeout(near, SO_SNDTIMEO);
    dial_once();
}

static void accept_later(void) {
    dawdle();
    CHECK(close(accept(far, NULL, NULL)) == 0);
}

static void send_one(void) {
    RECORD(send_datagram(0));
}

static void receive_everything_later(void) {
    char byte = 0;
    dawdle();
    while (recv(far, &byte, 1, MSG_DONTWAIT) == 1) {
    }
}

/* A task has used the listener, and then a plain thread must find that it still blocks. */
static void *accept_as_a_task(void *unused) {
    CHECK(swco_hooks_enable(true) == 0 && dial(far) == 0 && close(accept(near, NULL, NULL)) == 0);
    return unused;
}

static void *dial_from_a_thread(void *unused) {
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    dawdle();
    CHECK(dial(fd) == 0 && close(fd) == 0);
    return unused;
}

static void a_listener_still_blocks_outside_tasks(void) {
    pthread_t thread;
    tcp_listener();
    start(accept_as_a_task, NULL);
    CHECK(swco_run() == 0 && pthread_create(&thread, NULL, dial_from_a_thread, NULL) == 0);
    CHECK(close(accept(near, NULL, NULL)) == 0 && pthread_join(thread, NULL) == 0);
    CHECK(close(near) == 0 && close(far) == 0);
}

int main(void) {
    COMPARE(tcp_listener, accept_every_way, dial_later);
    COMPARE(tcp_client, be_refused_then_accepted, NULL);
    COMPARE(tcp_client, dial_without_blocking, NULL);
    COMPARE(read_pipe, dial_once, NULL);
    COMPARE(full_unix_backlog, dial_once, accept_later);
    if (can_test_socket_timeouts()) {
        COMPARE(tcp_client, time_out_on_a_full_tcp_backlog, NULL);
        COMPARE(full_unix_backlog, dial_with_a_timeout, NULL);
    }
    COMPARE(full_unix_receiver, send_one, receive_everything_later);
    RUN(a_listener_still_blocks_outside_tasks);
    return 0;
}
