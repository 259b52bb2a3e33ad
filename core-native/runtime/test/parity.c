#include "parity.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>

#include <swco_hooks.h>

enum { TRANSCRIPT_BYTES = 8192 };

int near;
int far;

static char transcript[TRANSCRIPT_BYTES];
static char plain_transcript[TRANSCRIPT_BYTES];
static volatile sig_atomic_t broken_pipes;
static struct {
    void (*open)(void);
    void (*subject)(void);
    void (*peer)(void);
} scenario;

void record(const char *call, long result) {
    int error = errno;
    size_t used = strlen(transcript);
    int size = snprintf(transcript + used, sizeof transcript - used,
                        "%s = %ld, errno %d, %d SIGPIPE\n", call, result, error, broken_pipes);
    CHECK(used + size < sizeof transcript);
}

static void count_broken_pipe(int signal) {
    (void)signal;
    broken_pipes++;
}

static void *play(void *part) {
    swco_hooks_enable(true);
    if (part) {
        ((void (*)(void))part)();
    }
    return NULL;
}

static void begin(void) {
    transcript[0] = '\0';
    broken_pipes = 0;
    scenario.open();
}

static void end(void) {
    CHECK((near < 0 || close(near) == 0) && (far < 0 || close(far) == 0) && transcript[0]);
}

static void play_as_tasks(void) {
    begin();
    start(play, (void *)scenario.subject);
    start(play, (void *)scenario.peer);
    CHECK(swco_run() == 0);
    end();
    if (strcmp(transcript, plain_transcript) != 0) {
        (void)fprintf(stderr, "plain:\n%shooked:\n%s", plain_transcript, transcript);
        check_failed(__FILE__, __LINE__, "equal transcripts");
    }
}

static void *play_on_both_stacks(void *name) {
    run_on_both_stacks(name, play_as_tasks);
    return NULL;
}

/* The subject, which may take a SIGPIPE, always runs in the newest thread: after a signal,
 * qemu-i386 7.2 gives any thread the newest one's thread-locals. */
void compare(const char *name, void (*open)(void), void (*subject)(void), void (*peer)(void)) {
    (void)fprintf(stderr, "%s\n", name);
    CHECK(signal(SIGPIPE, count_broken_pipe) != SIG_ERR);
    scenario.open = open;
    scenario.subject = subject;
    scenario.peer = peer;

    begin();
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, play, (void *)subject) == 0);
    play((void *)peer);
    CHECK(pthread_join(thread, NULL) == 0);
    end();
    memcpy(plain_transcript, transcript, sizeof transcript);
    CHECK(pthread_create(&thread, NULL, play_on_both_stacks, (void *)name) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
}

void dawdle(void) {
    usleep(2000);
}

void hang_up(void) {
    dawdle();
    CHECK(close(far) == 0);
    far = -1;
}

void set_timeout(int fd, int option) {
    const struct timeval timeout = {.tv_usec = 5000};
    CHECK(setsockopt(fd, SOL_SOCKET, option, &timeout, sizeof timeout) == 0);
}

static void use(const int fds[2], int near_index) {
    near = fds[near_index];
    far = fds[1 - near_index];
}

void read_pipe(void) {
    int fds[2];
    CHECK(pipe(fds) == 0);
    use(fds, 0);
}

void write_pipe(void) {
    int fds[2];
    CHECK(pipe(fds) == 0);
    use(fds, 1);
}

void unix_stream(void) {
    int fds[2];
    unix_pair(fds);
    use(fds, 0);
}

void unix_datagrams(void) {
    int fds[2];
    CHECK(socketpair(AF_UNIX, SOCK_DGRAM, 0, fds) == 0);
    use(fds, 0);
}

void tcp(void) {
    int fds[2];
    tcp_pair(fds);
    use(fds, 0);
}
