// The runtime group, on libco's public API alone. A task is a coroutine of coroutines.cc.
#include <co_routine.h>
#include <errno.h>
#include <fcntl.h>
#include <new>
#include <switchcheck.h>
#include <unistd.h>

namespace {

struct Task {
    sc_entry entry;
    void *arg;
    void *coroutine;
    Task *older;
};

int unfinished;
Task *newest;

void task_main(void *record) {
    auto *task = static_cast<Task *>(record);
    task->entry(task->arg);
    unfinished--;
}

// libco's hooks cover only the sockets that they created, so its users poll for the others.
template <typename Attempt> long transfer(int fd, short events, Attempt attempt) {
    fcntl(fd, F_SETFL, O_NONBLOCK);
    for (;;) {
        long result = attempt();
        if (result >= 0 || errno != EAGAIN) {
            return result;
        }
        pollfd query = {fd, events, 0};
        if (sc_poll(&query, 1, -1) < 0 || (query.revents & POLLNVAL)) {
            errno = EBADF;
            return -1;
        }
    }
}

} // namespace

int sc_spawn_shared(sc_entry entry, void *arg, void *shared_stack) {
    auto *task = new (std::nothrow) Task{entry, arg, nullptr, newest};
    if (task == nullptr) {
        return -1;
    }
    task->coroutine = sc_create(task_main, task, 128 * 1024, shared_stack);
    if (task->coroutine == nullptr) {
        delete task;
        return -1;
    }
    newest = task;
    unfinished++;
    sc_resume(task->coroutine);
    return 0;
}

int sc_spawn(sc_entry entry, void *arg) {
    return sc_spawn_shared(entry, arg, nullptr);
}

void sc_run(void) {
    co_eventloop(co_get_epoll_ct(), [](void *) { return unfinished == 0 ? -1 : 0; }, nullptr);
    while (Task *task = newest) {
        newest = task->older;
        sc_destroy(task->coroutine);
        delete task;
    }
}

void sc_sleep(int ms) {
    sc_poll(nullptr, 0, ms);
}

// libco has no ready queue: a coroutine gives way with the shortest sleep.
void sc_task_yield(void) {
    sc_sleep(1);
}

void *sc_cond_create(void) {
    return co_cond_alloc();
}

void sc_cond_destroy(void *cond) {
    co_cond_free(static_cast<stCoCond_t *>(cond));
}

// To libco a time-out of zero means none.
int sc_cond_wait(void *cond, int timeout_ms) {
    co_cond_timedwait(static_cast<stCoCond_t *>(cond), timeout_ms == 0 ? 1 : timeout_ms);
    return -1;
}

void sc_cond_signal(void *cond) {
    co_cond_signal(static_cast<stCoCond_t *>(cond));
}

void sc_cond_broadcast(void *cond) {
    co_cond_broadcast(static_cast<stCoCond_t *>(cond));
}

int sc_poll(pollfd *fds, int count, int timeout_ms) {
    return co_poll(co_get_epoll_ct(), fds, count, timeout_ms);
}

long sc_read(int fd, void *buffer, size_t size) {
    return transfer(fd, POLLIN, [=] { return read(fd, buffer, size); });
}

long sc_write(int fd, const void *buffer, size_t size) {
    return transfer(fd, POLLOUT, [=] { return write(fd, buffer, size); });
}

int sc_close(int fd) {
    sc_enable_hooks();
    return close(fd);
}

void sc_enable_hooks(void) {
    co_enable_hook_sys();
}
