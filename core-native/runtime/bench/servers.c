#include "echo.h"

#include <errno.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <swco_hooks.h>
#include <swco_runtime.h>

enum { BUFFER_BYTES = 1024, STACK_BYTES = 128 * 1024, EPOLL_BATCH = 1024 };

static int accept_one(int listener) {
    int fd = accept(listener, NULL, NULL);
    require(fd >= 0, "accept");
    return fd;
}

static bool echo_once(int fd) {
    char buffer[BUFFER_BYTES];
    ssize_t size = recv(fd, buffer, sizeof buffer, 0);
    return size > 0 && send(fd, buffer, size, MSG_NOSIGNAL) == size;
}

static void watch(int epoll_fd, int fd) {
    struct epoll_event event = {.events = EPOLLIN, .data.fd = fd};
    require(epoll_ctl(epoll_fd, EPOLL_CTL_ADD, fd, &event) == 0, "epoll_ctl");
}

/* The least that a server can do: one recv and one send for each event, and no state. */
void serve_with_epoll(int listener) {
    static struct epoll_event events[EPOLL_BATCH];
    int epoll_fd = epoll_create1(0);
    watch(epoll_fd, listener);
    for (;;) {
        int count = epoll_wait(epoll_fd, events, EPOLL_BATCH, -1);
        for (int i = 0; i < count; i++) {
            if (events[i].data.fd == listener) {
                watch(epoll_fd, accept_one(listener));
            } else if (!echo_once(events[i].data.fd)) {
                close(events[i].data.fd);
            }
        }
    }
}

/* Threads and tasks run the same code; outside a task the hooks stay off. */
static void *echo(void *arg) {
    int fd = (int)(intptr_t)arg;
    swco_hooks_enable(true);
    while (echo_once(fd)) {
    }
    close(fd);
    return NULL;
}

void serve_with_threads(int listener) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    for (;;) {
        pthread_t thread;
        intptr_t fd = accept_one(listener);
        errno = pthread_create(&thread, &attributes, echo, (void *)fd);
        require(errno == 0, "pthread_create");
    }
}

struct acceptor {
    int listener;
    swco_shared *shared;
};

static void *accept_into_tasks(void *arg) {
    const struct acceptor *acceptor = arg;
    swco_hooks_enable(true);
    for (;;) {
        void *fd = (void *)(intptr_t)accept_one(acceptor->listener);
        require((acceptor->shared ? swco_spawn_shared(NULL, echo, fd, acceptor->shared)
                                  : swco_spawn(NULL, echo, fd, STACK_BYTES)) == 0,
                "swco_spawn");
    }
    return NULL;
}

static void serve_with_tasks(struct acceptor *acceptor) {
    require(swco_spawn(NULL, accept_into_tasks, acceptor, 0) == 0 && swco_run() == 0, "swco_run");
}

void serve_with_private_stacks(int listener) {
    serve_with_tasks(&(struct acceptor){.listener = listener});
}

void serve_with_shared_stacks(int listener) {
    struct acceptor acceptor = {.listener = listener};
    require(swco_shared_create(&acceptor.shared, 1, STACK_BYTES) == SWCO_OK, "swco_shared_create");
    serve_with_tasks(&acceptor);
}
