#include "echo.h"

#include "../../bench/cpu.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_CONNECTIONS = 200000,
    PER_PROCESS = 10000,
    MOST_PAIRS = MOST_CONNECTIONS / PER_PROCESS,
    /* Threads use up process ids, of which many systems have 32,768 for everyone. */
    MOST_THREADS = 10000,
    MOST_ROUNDS = 20,
    SET_UP_SECONDS = 120,
};

struct run {
    struct board *board;
    int pairs;
    pid_t servers[MOST_PAIRS];
    pid_t clients[MOST_PAIRS];
};

struct usage {
    double cpu_seconds;
    double bytes;
};

void give_up(const char *what) {
    (void)fprintf(stderr, "echo_bench: %s%s%s\n", what, errno ? ": " : "",
                  errno ? strerror(errno) : "");
    _exit(EXIT_FAILURE);
}

static double seconds_on(clockid_t clock) {
    struct timespec time;
    require(clock_gettime(clock, &time) == 0, "clock_gettime");
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double seconds_now(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

/* Anonymous memory and page tables. Sockets and threads' kernel stacks are not in it. */
static double memory_of(pid_t process) {
    char line[256];
    (void)snprintf(line, sizeof line, "/proc/%d/status", process);
    FILE *status = fopen(line, "r");
    require(status != NULL, line);
    double kibibytes = 0;
    while (fgets(line, sizeof line, status)) {
        if (strncmp(line, "RssAnon:", 8) == 0 || strncmp(line, "VmPTE:", 6) == 0) {
            kibibytes += strtod(strchr(line, ':') + 1, NULL);
        }
    }
    (void)fclose(status);
    return kibibytes * 1024;
}

static struct usage usage_of_servers(const struct run *run) {
    struct usage usage = {0};
    for (int i = 0; i < run->pairs; i++) {
        clockid_t clock = 0;
        require(clock_getcpuclockid(run->servers[i], &clock) == 0, "a server has gone");
        usage.cpu_seconds += seconds_on(clock);
        usage.bytes += memory_of(run->servers[i]);
    }
    return usage;
}

static pid_t fork_mortal_child(void) {
    pid_t parent = getpid();
    pid_t child = fork();
    require(child >= 0, "fork");
    if (child == 0) {
        require(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent, "prctl");
    }
    return child;
}

static pid_t start_server(void (*serve)(int), struct sockaddr_in *address) {
    *address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof *address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    require(listener >= 0 && bind(listener, (struct sockaddr *)address, size) == 0 &&
                listen(listener, PER_PROCESS) == 0 &&
                getsockname(listener, (struct sockaddr *)address, &size) == 0,
            "listen");
    pid_t server = fork_mortal_child();
    if (server == 0) {
        serve(listener);
        _exit(EXIT_FAILURE);
    }
    close(listener);
    return server;
}

static void start_clients(struct run *run, const struct sockaddr_in *addresses, int connections) {
    for (int i = 0; i < run->pairs; i++) {
        run->clients[i] = fork_mortal_child();
        if (run->clients[i] == 0) {
            make_load(run->board, &addresses[i], (connections + i) / run->pairs);
            _exit(EXIT_SUCCESS);
        }
    }
    while (run->board->connected_clients < run->pairs) {
        usleep(10000);
        errno = 0;
        require(waitpid(-1, NULL, WNOHANG) == 0, "the connections could not all be made");
    }
}

static void finish(const struct run *run) {
    for (int i = 0; i < run->pairs; i++) {
        int status = -1;
        errno = 0;
        require(waitpid(run->clients[i], &status, 0) > 0 && status == 0, "a client failed");
        kill(run->servers[i], SIGKILL);
        waitpid(run->servers[i], NULL, 0);
    }
}

static double percentile_ms(const struct board *board, double echoes, double fraction) {
    double seen = 0;
    uint64_t microseconds = 0;
    for (unsigned bucket = 0; bucket < BUCKETS && seen < echoes * fraction; bucket++) {
        seen += (double)board->latencies[bucket];
        unsigned shift = bucket >> BUCKET_BITS ? (bucket >> BUCKET_BITS) - 1 : 0;
        microseconds = (uint64_t)(bucket + 1 - (shift << BUCKET_BITS)) << shift;
    }
    return (double)microseconds / 1000;
}

/* Prints one row and returns its echoes a second. A `baseline` of 0 makes this row the baseline. */
static double measure(const char *name, void (*serve)(int), int connections, double seconds,
                      double baseline) {
    alarm(SET_UP_SECONDS + (unsigned)(2 * seconds));
    struct run run = {.pairs = (connections + PER_PROCESS - 1) / PER_PROCESS};
    run.board =
        mmap(NULL, sizeof *run.board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require(run.board != MAP_FAILED, "mmap");
    struct sockaddr_in addresses[MOST_PAIRS];
    for (int i = 0; i < run.pairs; i++) {
        run.servers[i] = start_server(serve, &addresses[i]);
    }
    struct usage idle = usage_of_servers(&run);
    start_clients(&run, addresses, connections);

    run.board->phase = WARMING_UP;
    usleep((useconds_t)(seconds / 4 * 1e6));
    struct usage before = usage_of_servers(&run);
    double start = seconds_now();
    run.board->phase = MEASURING;
    usleep((useconds_t)(seconds * 1e6));
    struct usage after = usage_of_servers(&run);
    run.board->phase = FINISHING;
    double elapsed = seconds_now() - start;
    finish(&run);

    double echoes = 0;
    for (int i = 0; i < BUCKETS; i++) {
        echoes += (double)run.board->latencies[i];
    }
    double rate = echoes / elapsed;
    printf("%-14s %11d %9.0f %8.2f %8.1f %8.1f %8.1f %11.2f %10.0f\n", name, connections, rate,
           baseline > 0 ? rate / baseline : 1, percentile_ms(run.board, echoes, 0.5),
           percentile_ms(run.board, echoes, 0.99), percentile_ms(run.board, echoes, 0.999),
           (after.cpu_seconds - before.cpu_seconds) * 1e6 / echoes,
           (after.bytes - idle.bytes) / connections);
    (void)fflush(stdout);
    munmap(run.board, sizeof *run.board);
    return rate;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void summarise(const char *name, double *ratios, int count) {
    qsort(ratios, count, sizeof *ratios, ascending);
    printf("%-14s median %.2f of epoll's throughput, from %.2f to %.2f\n", name,
           (ratios[(count - 1) / 2] + ratios[count / 2]) / 2, ratios[0], ratios[count - 1]);
}

static double argument(const char *text, double least, double most) {
    char *end = NULL;
    double value = strtod(text, &end);
    errno = 0;
    require(!*end && value >= least && value <= most,
            "usage: echo_bench [CONNECTIONS 1..200000 [SECONDS 0.01..60 [ROUNDS 1..20]]]");
    return value;
}

int main(int argc, char **argv) {
    int connections = argc > 1 ? (int)argument(argv[1], 1, MOST_CONNECTIONS) : 100000;
    double seconds = argc > 2 ? argument(argv[2], 0.01, 60) : 8;
    int rounds = argc > 3 ? (int)argument(argv[3], 1, MOST_ROUNDS) : 1;
    struct rlimit files;
    require(getrlimit(RLIMIT_NOFILE, &files) == 0, "getrlimit");
    files.rlim_cur = files.rlim_max;
    require(setrlimit(RLIMIT_NOFILE, &files) == 0, "setrlimit");

    print_cpu();
    printf("%-14s %11s %9s %8s %8s %8s %8s %11s %10s\n", "server", "connections", "echoes/s",
           "to epoll", "p50 ms", "p99 ms", "p99.9 ms", "CPU us/echo", "bytes/conn");
    (void)fflush(stdout);
    double private_ratios[MOST_ROUNDS];
    double shared_ratios[MOST_ROUNDS];
    double thread_ratios[MOST_ROUNDS];
    for (int round = 0; round < rounds; round++) {
        double epoll = measure("epoll", serve_with_epoll, connections, seconds, 0);
        private_ratios[round] =
            measure("swco private", serve_with_private_stacks, connections, seconds, epoll) / epoll;
        shared_ratios[round] =
            measure("swco shared", serve_with_shared_stacks, connections, seconds, epoll) / epoll;
        int threads = connections < MOST_THREADS ? connections : MOST_THREADS;
        if (threads < connections) {
            epoll = measure("epoll", serve_with_epoll, threads, seconds, 0);
        }
        thread_ratios[round] =
            measure("threads", serve_with_threads, threads, seconds, epoll) / epoll;
    }
    summarise("swco private", private_ratios, rounds);
    summarise("swco shared", shared_ratios, rounds);
    summarise("threads", thread_ratios, rounds);
    return 0;
}
