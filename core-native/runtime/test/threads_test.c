/* A scheduler on each of several threads. */
#include "support.h"

#include <pthread.h>
#include <sys/socket.h>

#include <swco_hooks.h>

enum { THREADS = 3, LETTERS = 2000, CONNECTIONS = 100 };

static swco_mailbox *mailbox;
static int sequence[THREADS][LETTERS];
static int delivered[THREADS];
static int delivered_in_all;

static void take_letter(void *arg) {
    ptrdiff_t index = ((char *)arg - (char *)sequence) / (ptrdiff_t)sizeof(int);
    CHECK(swco_task_self() && delivered[index / LETTERS]++ == index % LETTERS);
    if (++delivered_in_all == THREADS * LETTERS) {
        swco_mailbox_close(mailbox);
    }
}

static void *post_letters(void *letters) {
    for (int i = 0; i < LETTERS; i++) {
        CHECK(swco_mailbox_post(mailbox, take_letter, (int *)letters + i) == 0);
        if (i % 100 == 0) {
            usleep(100); /* So that the receiver goes to sleep now and then. */
        }
    }
    return NULL;
}

static void letters_arrive_once_and_in_order(void) {
    pthread_t threads[THREADS];
    CHECK(swco_mailbox_create(&mailbox) == 0);
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_create(&threads[i], NULL, post_letters, sequence[i]) == 0);
    }
    CHECK(swco_run() == 0 && delivered_in_all == THREADS * LETTERS);
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_join(threads[i], NULL) == 0);
    }
    CHECK_FAILS(swco_mailbox_post(mailbox, take_letter, NULL), EPIPE);
    swco_mailbox_destroy(mailbox);
}

static void note_letter(void *word) {
    note(word);
}

static void closing_keeps_what_was_posted(void) {
    CHECK(swco_mailbox_create(&mailbox) == 0 && swco_mailbox_post(mailbox, note_letter, "a") == 0);
    swco_mailbox_destroy(mailbox);
    CHECK(swco_run() == 0);
    expect_notes("a");
}

struct worker {
    pthread_t thread;
    swco_mailbox *mailbox;
    int listener;
    int served;
};

static pthread_barrier_t started;

static void *greet_clients(void *arg) {
    struct worker *worker = arg;
    swco_hooks_enable(true);
    for (int fd; (fd = accept(worker->listener, NULL, NULL)) >= 0; worker->served++) {
        CHECK(write(fd, "x", 1) == 1 && close(fd) == 0);
    }
    CHECK(errno == EBADF);
    return NULL;
}

static void *work(void *arg) {
    struct worker *worker = arg;
    CHECK(swco_mailbox_create(&worker->mailbox) == 0);
    start(greet_clients, worker);
    pthread_barrier_wait(&started);
    CHECK(swco_run() == 0);
    return NULL;
}

static void stop_worker(void *arg) {
    CHECK(close(((struct worker *)arg)->listener) == 0);
}

static int listen_with_others(struct sockaddr_in *address) {
    socklen_t size = sizeof *address;
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(setsockopt(fd, SOL_SOCKET, SO_REUSEPORT, &(int){1}, sizeof(int)) == 0);
    CHECK(bind(fd, (struct sockaddr *)address, size) == 0 && listen(fd, 16) == 0);
    CHECK(getsockname(fd, (struct sockaddr *)address, &size) == 0);
    return fd;
}

static void threads_share_a_port(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct worker workers[THREADS] = {0};
    CHECK(pthread_barrier_init(&started, NULL, THREADS + 1) == 0);
    for (int i = 0; i < THREADS; i++) {
        workers[i].listener = listen_with_others(&address);
        CHECK(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
    }
    pthread_barrier_wait(&started);
    for (int i = 0; i < CONNECTIONS; i++) {
        char byte = 0;
        int fd = connect_to(&address);
        CHECK(read(fd, &byte, 1) == 1 && close(fd) == 0);
    }
    int served = 0;
    for (int i = 0; i < THREADS; i++) {
        CHECK(swco_mailbox_post(workers[i].mailbox, stop_worker, &workers[i]) == 0);
        swco_mailbox_destroy(workers[i].mailbox);
        CHECK(pthread_join(workers[i].thread, NULL) == 0 && workers[i].served > 0);
        served += workers[i].served;
    }
    CHECK(served == CONNECTIONS);
}

int main(void) {
    letters_arrive_once_and_in_order();
    closing_keeps_what_was_posted();
    threads_share_a_port();
    return 0;
}
