/* Calls on helper threads, name lookups, and stopping from another thread, in real time. */
#include "hooked.h"

#include <netdb.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>

/* It cannot follow the child of a process that has threads. */
#ifdef __SANITIZE_THREAD__
#define UNDER_TSAN true
#else
#define UNDER_TSAN false
#endif

static sem_t released, discarded;
static swco_task *victim;

/* It ends only if another task gets a turn meanwhile. */
static void await_release(void *unused) {
    (void)unused;
    CHECK(sem_wait(&released) == 0);
    errno = EDOM;
}

static void discard(void *unused) {
    (void)unused;
    CHECK(sem_post(&discarded) == 0);
}

static void call_and_wait(void) {
    CHECK(swco_call_blocking(await_release, discard, NULL) == 0 && errno == EDOM);
    note("returned");
}

static void release_later(void) {
    CHECK(swco_sleep(5) == 0);
    note("release");
    CHECK(sem_post(&released) == 0 && sem_post(&released) == 0);
}

static void only_the_task_waits(void) {
    start_hooked(call_and_wait);
    start_hooked(call_and_wait);
    start_hooked(release_later);
    CHECK(swco_run() == 0 && sem_trywait(&discarded) == -1);
    expect_notes("release returned returned");
}

static void call_and_leave(void) {
    victim = swco_task_self();
    CHECK_FAILS(swco_call_blocking(await_release, discard, NULL), ECANCELED);
    CHECK(sem_post(&released) == 0 && sem_wait(&discarded) == 0);
    sem_trywait(&released); /* left over if the call had not begun */
}

static void call_and_stay(void) {
    victim = swco_task_self();
    CHECK(swco_cancel(victim) == 0);
    CHECK_FAILS(swco_call_blocking(await_release, NULL, NULL), ECANCELED);
    CHECK(swco_call_blocking(await_release, NULL, NULL) == 0);
    CHECK_FAILS(swco_sleep(HOUR_MS), ECANCELED);
}

static void cancel(void) {
    CHECK(swco_cancel(victim) == 0);
}

static void release(void) {
    CHECK(swco_sleep(5) == 0 && sem_post(&released) == 0);
}

static void a_cancelled_task_leaves_only_if_it_can_discard(void) {
    start_hooked(call_and_leave);
    start_hooked(cancel);
    CHECK(swco_run() == 0);
    start_hooked(call_and_stay);
    start_hooked(cancel);
    start_hooked(release);
    CHECK(swco_run() == 0);
}

static void call_across_a_fork(void) {
    if (swco_call_blocking(await_release, NULL, NULL) != 0) {
        _exit(errno != ECHILD);
    }
}

static void fork_and_release(void) {
    pid_t child = fork();
    int status = -1;
    CHECK(child == 0 ||
          (waitpid(child, &status, 0) == child && status == 0 && sem_post(&released) == 0));
}

static void a_forked_child_is_told_that_its_call_is_lost(void) {
    start_hooked(call_across_a_fork);
    start_hooked(fork_and_release);
    CHECK(swco_run() == 0);
}

static unsigned turns;
static bool looking;

static void count_turns(void) {
    while (looking) {
        turns++;
        swco_task_yield();
    }
}

#define CHECK_YIELDS(condition)                                                                    \
    do {                                                                                           \
        unsigned before = turns;                                                                   \
        CHECK((condition) && turns != before);                                                     \
    } while (0)

static bool is_loopback(const struct hostent *host) {
    return host && host->h_name[0] && host->h_addr_list[0][0] == 127;
}

/* These names are in the hosts file, so nothing is sent. */
static void look_up_in_every_way(void) {
    struct addrinfo *list = NULL;
    CHECK_YIELDS(getaddrinfo("localhost", "80", &(struct addrinfo){.ai_family = AF_INET}, &list) ==
                 0);
    const struct sockaddr_in *address = (const struct sockaddr_in *)list->ai_addr;
    CHECK(address->sin_port == htons(80) && address->sin_addr.s_addr == htonl(INADDR_LOOPBACK));
    char name[256];
    char service[8];
    CHECK_YIELDS(getnameinfo(list->ai_addr, list->ai_addrlen, name, sizeof name, service,
                             sizeof service, NI_NUMERICSERV) == 0);
    CHECK(name[0] && strcmp(service, "80") == 0);
    CHECK_YIELDS(is_loopback(gethostbyname("localhost")));
    CHECK_YIELDS(is_loopback(gethostbyname2("localhost", AF_INET)));
    CHECK_YIELDS(is_loopback(gethostbyaddr(&address->sin_addr, 4, AF_INET)));

    struct hostent host;
    struct hostent *found = NULL;
    char buffer[1025];
    int error = 0;
    CHECK(gethostbyname_r("localhost", &host, buffer, 8, &found, &error) == ERANGE && !found);
    CHECK_YIELDS(gethostbyname_r("localhost", &host, buffer + 1, 1024, &found, &error) == 0);
    CHECK(found == &host && is_loopback(found) &&
          (size_t)(host.h_addr_list[0] - buffer) < sizeof buffer);
    CHECK_YIELDS(gethostbyname2_r("localhost", AF_INET, &host, buffer, 1024, &found, &error) == 0 &&
                 is_loopback(found));
    CHECK_YIELDS(
        gethostbyaddr_r(&address->sin_addr, 4, AF_INET, &host, buffer, 1024, &found, &error) == 0 &&
        is_loopback(found));
    freeaddrinfo(list);
    looking = false;
}

static void lookups_let_other_tasks_run(void) {
    looking = true;
    start_hooked(look_up_in_every_way);
    start_hooked(count_turns);
    CHECK(swco_run() == 0);
}

static void *stop_soon(void *unused) {
    usleep(10000);
    swco_stop();
    return unused;
}

static void sleep_until_cancelled(void) {
    victim = swco_task_self();
    CHECK_FAILS(swco_sleep(HOUR_MS), ECANCELED);
}

static void a_stop_reaches_a_loop_that_is_asleep(void) {
    pthread_t thread;
    start_hooked(sleep_until_cancelled);
    victim = NULL;
    CHECK(pthread_create(&thread, NULL, stop_soon, NULL) == 0);
    CHECK_FAILS(swco_run(), EINTR);
    start_hooked(cancel);
    CHECK(swco_run() == 0 && pthread_join(thread, NULL) == 0);
}

int main(void) {
    CHECK(sem_init(&released, 0, 0) == 0 && sem_init(&discarded, 0, 0) == 0);
    RUN(only_the_task_waits);
    RUN(a_cancelled_task_leaves_only_if_it_can_discard);
    if (!UNDER_TSAN) {
        RUN(a_forked_child_is_told_that_its_call_is_lost);
    }
    RUN(lookups_let_other_tasks_run);
    RUN(a_stop_reaches_a_loop_that_is_asleep);
    return 0;
}
