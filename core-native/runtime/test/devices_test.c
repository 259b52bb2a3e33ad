/* Terminals, named pipes, signal handlers and SCTP, in real time. A stalled thread hangs a test. */
#include "hooked.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <termios.h>

static int master, terminal;

static void set_raw(int least_bytes, int tenths) {
    struct termios settings;
    CHECK(tcgetattr(terminal, &settings) == 0);
    cfmakeraw(&settings);
    settings.c_cc[VMIN] = least_bytes;
    settings.c_cc[VTIME] = tenths;
    CHECK(tcsetattr(terminal, TCSANOW, &settings) == 0);
}

static void type_slowly(void) {
    CHECK(write(master, "a", 1) == 1 && usleep(20000) == 0 && write(master, "bc", 2) == 2);
}

static void take_a_turn(void) {
    note("turn");
}

static void read_in_each_mode(void) {
    char text[8] = "";
    set_raw(0, 0);
    CHECK(read(terminal, text, sizeof text) == 0);
    set_raw(0, 1);
    start_hooked(take_a_turn);
    CHECK(read(terminal, text, sizeof text) == 0);
    note("nothing");
    set_raw(3, 250); /* It polls as ready after the first byte. */
    start_hooked(type_slowly);
    CHECK(read(terminal, text, sizeof text) == 3);
    note(text);
    set_raw(100, 0); /* It polls as ready only after 100. */
    start_hooked(type_slowly);
    CHECK(read(terminal, text, 3) == 3);
}

static void a_terminal_waits_as_its_settings_say(void) {
    master = posix_openpt(O_RDWR | O_NOCTTY);
    CHECK(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
    terminal = open(ptsname(master), O_RDWR | O_NOCTTY);
    start_hooked(read_in_each_mode);
    CHECK(swco_run() == 0 && close(terminal) == 0 && close(master) == 0);
    expect_notes("turn nothing abc");
}

enum { JOBS = 300 };
static int jobs_in, jobs_out;
static atomic_int taken, turns[2];
static atomic_bool done;

static void take_jobs(void) {
    for (eventfd_t job = 0; !done && read(jobs_in, &job, sizeof job) == sizeof job;) {
        taken++;
    }
}

static void *count_turns(void *counter) {
    while (!done && swco_sleep(0) == 0) {
        ++*(atomic_int *)counter;
        sched_yield();
    }
    return NULL;
}

static void *serve(void *counter) {
    CHECK(swco_spawn(NULL, with_hooks, (void *)take_jobs, 0) == 0);
    CHECK(swco_spawn(NULL, count_turns, counter, 0) == 0 && swco_run() == 0);
    return NULL;
}

static void share_jobs(int in, int out) {
    const eventfd_t job = 1;
    pthread_t threads[2];
    jobs_in = in;
    jobs_out = out;
    taken = 0;
    done = false;
    for (int i = 0; i < 2; i++) {
        CHECK(pthread_create(&threads[i], NULL, serve, &turns[i]) == 0);
    }
    for (int given = 1; given <= JOBS; given++) {
        CHECK(write(jobs_out, &job, sizeof job) == sizeof job);
        while (taken < given) {
            usleep(20);
        }
        for (int first = turns[0], second = turns[1]; turns[0] == first || turns[1] == second;) {
            usleep(20);
        }
        CHECK(!(fcntl(jobs_in, F_GETFL) & O_NONBLOCK));
    }
    done = true;
    CHECK(write(jobs_out, &job, sizeof job) > 0 && write(jobs_out, &job, sizeof job) > 0);
    CHECK(pthread_join(threads[0], NULL) == 0 && pthread_join(threads[1], NULL) == 0 &&
          close(in) == 0);
}

static int open_named_pipe(void) {
    char folder[] = "/tmp/swco-XXXXXX";
    char path[sizeof folder + 5];
    CHECK(mkdtemp(folder) && snprintf(path, sizeof path, "%s/pipe", folder) > 0 &&
          mkfifo(path, 0600) == 0);
    int fd = open(path, O_RDWR);
    CHECK(fd >= 0 && unlink(path) == 0 && rmdir(folder) == 0);
    return fd;
}

static void a_second_reader_stalls_no_thread(void) {
    int fd = eventfd(0, EFD_SEMAPHORE);
    share_jobs(fd, fd);
    fd = open_named_pipe();
    share_jobs(fd, fd);
}

static int wake_pipe, work_pipe;
static volatile sig_atomic_t signals;

static void write_to_the_pipe(int number) {
    int saved_errno = errno;
    signals += signals < 2000 && write(wake_pipe, &number, 1) == 1;
    errno = saved_errno;
}

static void work_under_signals(void) {
    char byte = 0;
    while (signals < 2000) {
        CHECK(write(work_pipe, "x", 1) == 1 && read(work_pipe, &byte, 1) == 1);
    }
}

static void a_handler_may_write_to_a_pipe(void) {
    wake_pipe = open_named_pipe();
    work_pipe = open_named_pipe();
    CHECK(sigaction(SIGALRM,
                    &(struct sigaction){.sa_handler = write_to_the_pipe, .sa_flags = SA_RESTART},
                    NULL) == 0);
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){{0, 300}, {0, 300}}, NULL) == 0);
    start_hooked(work_under_signals);
    CHECK(swco_run() == 0 &&
          setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL) == 0);
    CHECK(close(wake_pipe) == 0 && close(work_pipe) == 0);
}

static void read_own_signal(void) {
    sigset_t set;
    struct signalfd_siginfo info;
    CHECK(sigemptyset(&set) == 0 && sigaddset(&set, SIGUSR2) == 0 &&
          pthread_sigmask(SIG_BLOCK, &set, NULL) == 0);
    int fd = signalfd(-1, &set, 0);
    CHECK(raise(SIGUSR2) == 0 && read(fd, &info, sizeof info) == sizeof info && close(fd) == 0);
}

static void connect_by_sctp(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, IPPROTO_SCTP);
    if (listener < 0) {
        puts("SKIPPED: connecting by SCTP, which this kernel lacks");
        return;
    }
    int fd = socket(AF_INET, SOCK_STREAM, IPPROTO_SCTP);
    CHECK(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 1) == 0);
    CHECK(getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    CHECK(connect(fd, (struct sockaddr *)&address, size) == 0);
    CHECK_FAILS(connect(fd, (struct sockaddr *)&address, size), EISCONN);
    CHECK(close(fd) == 0 && close(listener) == 0);
}

int main(void) {
    a_handler_may_write_to_a_pipe();
    RUN(a_terminal_waits_as_its_settings_say);
    a_second_reader_stalls_no_thread();
    start_hooked(read_own_signal);
    start_hooked(connect_by_sctp);
    return swco_run();
}
