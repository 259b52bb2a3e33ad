/* The public API of Tencent's libco, on swco. For C and C++. */
#ifndef SWCO_CO_ROUTINE_H
#define SWCO_CO_ROUTINE_H

#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>

#include <swco_hooks.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stCoRoutine_t stCoRoutine_t;
typedef struct stShareStack_t stShareStack_t;
typedef struct stCoEpoll_t stCoEpoll_t;
typedef struct stCoCond_t stCoCond_t;

typedef void *(*pfn_co_routine_t)(void *arg);
typedef int (*pfn_co_eventloop_t)(void *arg);

typedef struct stCoRoutineAttr_t {
    int stack_size;              /* 128 KiB if not positive. */
    stShareStack_t *share_stack; /* NULL for a private stack. */
#ifdef __cplusplus
    stCoRoutineAttr_t() : stack_size(128 * 1024), share_stack() {}
#endif
} stCoRoutineAttr_t;

/* Returns 0, or -1 with errno set and NULL in `*out`. `attributes` may be null. */
int co_create(stCoRoutine_t **out, const stCoRoutineAttr_t *attributes, pfn_co_routine_t entry,
              void *arg);
/* A wait that `co` is in ends as if it had timed out. A finished coroutine is left alone. */
void co_resume(stCoRoutine_t *co);
void co_yield_ct(void);
#ifndef __cpp_impl_coroutine /* C++20 makes the name a keyword. */
/* clang-format off */
void co_yield(stCoRoutine_t *co);
/* clang-format on */
#endif
/* These two cancel any wait that `co` is in. It must not be running or inside co_resume. */
void co_release(stCoRoutine_t *co);
void co_reset(stCoRoutine_t *co);
/* Outside a coroutine, a handle that stands for the thread. */
stCoRoutine_t *co_self(void);
/* Returns NULL with errno set on failure. The stacks belong to this thread and are never freed. */
stShareStack_t *co_alloc_sharestack(int count, int stack_size);

stCoEpoll_t *co_get_epoll_ct(void);
int co_poll(stCoEpoll_t *loop, struct pollfd *fds, nfds_t count, int timeout_ms);
/* Calls `tick`, unless null, after each turn and at least every millisecond. Returns when it
 * gives -1. */
void co_eventloop(stCoEpoll_t *loop, pfn_co_eventloop_t tick, void *arg);

stCoCond_t *co_cond_alloc(void);
int co_cond_free(stCoCond_t *cond);
int co_cond_signal(stCoCond_t *cond);
int co_cond_broadcast(stCoCond_t *cond);
/* A time-out that is not positive means none. Returns 0 both when signalled and on a time-out. */
int co_cond_timedwait(stCoCond_t *cond, int timeout_ms);

/* `key` comes from pthread_key_create. Outside a coroutine these are the pthread calls. */
int co_setspecific(pthread_key_t key, const void *value);
void *co_getspecific(pthread_key_t key);

/* Each coroutine with hooks gets its own value, at first none, of these environment variables. Call
 * it once, before there are other threads. */
void co_set_env_list(const char *names[], size_t count);
void co_log_err(const char *format, ...);

/* Keeps a shared swco-hooks among the program's own libraries under --as-needed, and so before
 * libc. */
__attribute__((used)) static bool (*const swco_libco_needs_hooks)(void) = swco_hooks_enabled;

void co_enable_hook_sys(void);
void co_disable_hook_sys(void);
bool co_is_enable_sys_hook(void);
int co_accept(int fd, struct sockaddr *address, socklen_t *address_size);

#ifdef __cplusplus
}
#endif

#endif
