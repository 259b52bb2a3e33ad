#include "support.h"

#include <co_routine.h>

static stCoRoutineAttr_t attributes;
static stCoCond_t *cond;
static pthread_key_t key;
static int fds[2];

static stCoRoutine_t *begin(pfn_co_routine_t entry, void *arg) {
    stCoRoutine_t *co = NULL;
    CHECK(co_create(&co, &attributes, entry, arg) == 0);
    co_resume(co);
    return co;
}

static int stop_at(void *end_ms) {
    return virtual_ms() >= *(int64_t *)end_ms ? -1 : 0;
}

static void loop_for(int64_t ms) {
    co_eventloop(co_get_epoll_ct(), stop_at, &(int64_t){virtual_ms() + ms});
}

static void *note_around_a_yield(void *name) {
    const stCoRoutine_t *self = co_self();
    note(name);
    CHECK(co_getspecific(key) == NULL || co_getspecific(key) == name);
    CHECK(co_setspecific(key, name) == 0);
    co_yield_ct();
    CHECK(co_self() == self);
    note(co_getspecific(key));
    return NULL;
}

static void *resume_another(void *unused) {
    stCoRoutine_t *inner = begin(note_around_a_yield, "inner");
    note_around_a_yield("outer");
    co_resume(inner);
    co_release(inner);
    return unused;
}

static void only_its_owner_resumes_a_coroutine(void) {
    CHECK(co_setspecific(key, "thread") == 0 && co_self() != NULL);
    stCoRoutine_t *outer = begin(resume_another, NULL);
    loop_for(3);
    note(co_getspecific(key));
    co_resume(outer);
    co_resume(outer);
    co_release(outer);
    expect_notes("inner outer thread outer inner");
}

static void *wait_for_signal(void *name) {
    CHECK(co_cond_timedwait(cond, 0) == 0);
    note(name);
    CHECK(co_cond_timedwait(cond, 5) == 0);
    note("late");
    return NULL;
}

static void signals_take_effect_in_the_loop(void) {
    stCoRoutine_t *first = begin(wait_for_signal, "a");
    stCoRoutine_t *second = begin(wait_for_signal, "b");
    loop_for(10);
    CHECK(co_cond_signal(cond) == 0);
    note("signalled");
    loop_for(4);
    note("4ms");
    loop_for(1);
    CHECK(co_cond_broadcast(cond) == 0);
    loop_for(5);
    co_release(first);
    co_release(second);
    expect_notes("signalled a 4ms late b late");
}

static void *poll_for_input(void *name) {
    struct pollfd list[] = {{.fd = fds[0], .events = POLLIN}, {.fd = fds[0], .events = POLLPRI}};
    note(name);
    CHECK(co_poll(co_get_epoll_ct(), list, 0, 0) == 0);
    note(co_poll(co_get_epoll_ct(), list, 2, 50) == 1 ? "ready" : "nothing");
    return NULL;
}

static void waits_can_be_cut_short(void) {
    unix_pair(fds);
    stCoRoutine_t *released = begin(poll_for_input, "released");
    stCoRoutine_t *reset = begin(poll_for_input, "reset");
    stCoRoutine_t *resumed = begin(poll_for_input, "resumed");
    co_release(begin(wait_for_signal, "never"));
    co_release(released);
    co_reset(reset);
    co_resume(resumed);
    co_cond_signal(cond);
    loop_for(100);
    co_resume(reset);
    CHECK(write(fds[1], "x", 1) == 1);
    loop_for(1);
    expect_notes("released reset resumed nothing reset ready");
    co_release(reset);
    co_release(resumed);
    CHECK(close(fds[0]) == 0 && close(fds[1]) == 0);
}

static void *accept_and_read(void *listener) {
    CHECK(!co_is_enable_sys_hook());
    co_enable_hook_sys();
    char text[4] = "";
    int fd = co_accept(*(int *)listener, NULL, NULL);
    CHECK(co_is_enable_sys_hook() && read(fd, text, 3) == 2 && close(fd) == 0);
    co_disable_hook_sys();
    CHECK(!co_is_enable_sys_hook());
    note(text);
    return NULL;
}

static void hooks_belong_to_one_coroutine(void) {
    struct sockaddr_in address;
    int listener = listen_on_loopback(&address);
    stCoRoutine_t *server = begin(accept_and_read, &listener);
    CHECK(!co_is_enable_sys_hook());
    int client = connect_to(&address);
    CHECK(write(client, "hi", 2) == 2);
    /* Loopback takes real time, which virtual time does not wait for. */
    struct pollfd hang_up = {.fd = client, .events = POLLIN};
    do {
        loop_for(1);
    } while (poll(&hang_up, 1, 1) == 0);
    expect_notes("hi");
    co_release(server);
    CHECK(close(client) == 0 && close(listener) == 0);
}

static void run_all(void) {
    only_its_owner_resumes_a_coroutine();
    signals_take_effect_in_the_loop();
    waits_can_be_cut_short();
    hooks_belong_to_one_coroutine();
}

int main(void) {
    cond = co_cond_alloc();
    CHECK(cond && pthread_key_create(&key, NULL) == 0 && co_alloc_sharestack(0, 4096) == NULL);
    run_all();
    attributes.share_stack = co_alloc_sharestack(1, 128 * 1024);
    CHECK(attributes.share_stack != NULL);
    run_all();
    return co_cond_free(cond);
}
