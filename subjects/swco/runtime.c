/* A runtime adapter with every optional part. */
#include <stdlib.h>
#include <swco_hooks.h>
#include <swco_runtime.h>
#include <switchcheck.h>
#include <unistd.h>

struct start {
    sc_entry entry;
    void *arg;
};

static void *task_main(void *record) {
    struct start start = *(struct start *)record;
    free(record);
    start.entry(start.arg);
    return NULL;
}

int sc_spawn_shared(sc_entry entry, void *arg, void *shared_stack) {
    struct start *start = malloc(sizeof *start);
    if (start == NULL) {
        return -1;
    }
    *start = (struct start){entry, arg};
    int result = shared_stack ? swco_spawn_shared(NULL, task_main, start, shared_stack)
                              : swco_spawn(NULL, task_main, start, 0);
    if (result != 0) {
        free(start);
    }
    return result;
}

int sc_spawn(sc_entry entry, void *arg) {
    return sc_spawn_shared(entry, arg, NULL);
}

void sc_run(void) {
    swco_run();
}

void sc_task_yield(void) {
    swco_task_yield();
}

void sc_sleep(int ms) {
    swco_sleep(ms);
}

void *sc_cond_create(void) {
    swco_cond *cond = NULL;
    return swco_cond_create(&cond) ? NULL : cond;
}

void sc_cond_destroy(void *cond) {
    swco_cond_destroy(cond);
}

int sc_cond_wait(void *cond, int timeout_ms) {
    return swco_cond_wait(cond, timeout_ms) == 0;
}

void sc_cond_signal(void *cond) {
    swco_cond_signal(cond);
}

void sc_cond_broadcast(void *cond) {
    swco_cond_broadcast(cond);
}

void sc_enable_hooks(void) {
    swco_hooks_enable(true);
}

int sc_poll(struct pollfd *fds, int count, int timeout_ms) {
    return swco_poll(fds, count, timeout_ms);
}

long sc_read(int fd, void *buffer, size_t size) {
    sc_enable_hooks();
    return read(fd, buffer, size);
}

long sc_write(int fd, const void *buffer, size_t size) {
    sc_enable_hooks();
    return write(fd, buffer, size);
}

int sc_close(int fd) {
    return swco_close(fd);
}
