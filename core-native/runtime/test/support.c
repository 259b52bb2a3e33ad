#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

static const char *test_name = "main";
static swco_shared *shared;
static char notes[1024];

void check_failed(const char *file, int line, const char *condition) {
    (void)fprintf(stderr, "%s:%d: %s, on %s stacks: expected %s (errno: %s)\n", file, line,
                  test_name, shared ? "shared" : "private", condition, strerror(errno));
    _exit(EXIT_FAILURE);
}

void run_on_both_stacks(const char *name, void (*test)(void)) {
    test_name = name;
    test();
    CHECK(swco_shared_create(&shared, 1, 0) == SWCO_OK);
    test();
    CHECK(swco_shared_destroy(shared) == SWCO_OK);
    shared = NULL;
}

void start(swco_task_entry entry, const void *arg) {
    CHECK((shared ? swco_spawn_shared(NULL, entry, (void *)arg, shared)
                  : swco_spawn(NULL, entry, (void *)arg, 0)) == 0);
}

void note(const char *word) {
    size_t used = strlen(notes);
    (void)snprintf(notes + used, sizeof notes - used, "%s%s", used ? " " : "", word);
}

void expect_notes(const char *expected) {
    if (strcmp(notes, expected) != 0) {
        (void)fprintf(stderr, "noted: %s\n", notes);
        check_failed(__FILE__, __LINE__, expected);
    }
    notes[0] = '\0';
}

int listen_on_loopback(struct sockaddr_in *address) {
    *address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof *address;
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(fd >= 0 && bind(fd, (struct sockaddr *)address, size) == 0 && listen(fd, 128) == 0);
    CHECK(getsockname(fd, (struct sockaddr *)address, &size) == 0);
    return fd;
}

int connect_to(const struct sockaddr_in *address) {
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(fd >= 0 && connect(fd, (const struct sockaddr *)address, sizeof *address) == 0);
    return fd;
}

void tcp_pair(int fds[2]) {
    struct sockaddr_in address;
    int listener = listen_on_loopback(&address);
    fds[0] = connect_to(&address);
    fds[1] = accept(listener, NULL, NULL);
    CHECK(fds[1] >= 0 && close(listener) == 0);
}

void unix_pair(int fds[2]) {
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, fds) == 0);
}

void fill(int fd) {
    static const char block[4096];
    while (send(fd, block, sizeof block, MSG_DONTWAIT) > 0) {
    }
    CHECK(errno == EAGAIN);
}

bool can_test_socket_timeouts(void) {
    struct timeval timeout;
    socklen_t size = sizeof timeout;
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    CHECK(getsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, &size) == 0 && close(fd) == 0);
    if (size == 0) {
        (void)fputs("SKIPPED: socket time-outs, which this emulator hides\n", stderr);
    }
    return size != 0;
}
