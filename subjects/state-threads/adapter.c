/* A runtime adapter for State Threads, which has no bare coroutines, shared stacks or hooks. */
#include <st.h>
#include <stdlib.h>
#include <switchcheck.h>

struct start {
    sc_entry entry;
    void *arg;
};

static int unfinished;
static st_cond_t all_finished;
static st_netfd_t wrappers[FD_SETSIZE];

void sc_thread_init(void) {
    if (st_init() != 0) {
        abort();
    }
    if (all_finished == NULL) {
        all_finished = st_cond_new();
    }
}

static void *task_main(void *record) {
    struct start start = *(struct start *)record;
    free(record);
    start.entry(start.arg);
    if (--unfinished == 0) {
        st_cond_signal(all_finished);
    }
    return NULL;
}

int sc_spawn(sc_entry entry, void *arg) {
    struct start *start = malloc(sizeof *start);
    if (start == NULL || st_thread_create(task_main, start, 0, 128 * 1024) == NULL) {
        free(start);
        return -1;
    }
    *start = (struct start){entry, arg};
    unfinished++;
    return 0;
}

void sc_run(void) {
    while (unfinished != 0) {
        st_cond_wait(all_finished);
    }
}

static st_utime_t microseconds(int ms) {
    return ms < 0 ? ST_UTIME_NO_TIMEOUT : (st_utime_t)ms * 1000;
}

void sc_task_yield(void) {
    st_usleep(0);
}

void sc_sleep(int ms) {
    st_usleep(microseconds(ms));
}

void *sc_cond_create(void) {
    return st_cond_new();
}

void sc_cond_destroy(void *cond) {
    st_cond_destroy(cond);
}

int sc_cond_wait(void *cond, int timeout_ms) {
    return st_cond_timedwait(cond, microseconds(timeout_ms)) == 0;
}

void sc_cond_signal(void *cond) {
    st_cond_signal(cond);
}

void sc_cond_broadcast(void *cond) {
    st_cond_broadcast(cond);
}

/* With select, its default, st_init lowers the limit on descriptors to FD_SETSIZE. */
static st_netfd_t wrapper(int fd) {
    if (wrappers[fd] == NULL) {
        wrappers[fd] = st_netfd_open(fd);
    }
    return wrappers[fd];
}

int sc_poll(struct pollfd *fds, int count, int timeout_ms) {
    return st_poll(fds, count, microseconds(timeout_ms));
}

long sc_read(int fd, void *buffer, size_t size) {
    return st_read(wrapper(fd), buffer, size, ST_UTIME_NO_TIMEOUT);
}

long sc_write(int fd, const void *buffer, size_t size) {
    return st_write(wrapper(fd), buffer, size, ST_UTIME_NO_TIMEOUT);
}

int sc_close(int fd) {
    int result = st_netfd_close(wrapper(fd));
    if (result == 0) {
        wrappers[fd] = NULL;
    }
    return result;
}
