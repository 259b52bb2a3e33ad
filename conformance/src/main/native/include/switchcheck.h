/* What a library under test offers to switchcheck. Define the context group or the coroutine
 * group, the runtime group, or one of the first two and the third. */
#ifndef SWITCHCHECK_H
#define SWITCHCHECK_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*sc_entry)(void *arg);

/* Context adapter: a bare make/switch pair on stacks that the harness owns.
 *
 * A context is a block of SC_CONTEXT_BYTES zeroed bytes, aligned to 64, that never moves. A
 * thread's own context is such a block that sc_context_make never saw. */
#define SC_CONTEXT_BYTES 8192

/* Prepares `context` to call entry(arg), which never returns. `stack` is the low end and has any
 * alignment; `size` is any number from 16 KiB up. */
void sc_context_make(void *context, void *stack, size_t size, sc_entry entry, void *arg);
/* Saves the caller in `from` and continues `to`. */
void sc_context_switch(void *from, void *to);

/* Coroutine adapter: the library owns the stacks. */

/* Returns a coroutine that has not run yet, or NULL. `shared_stack` is NULL for a private stack.
 * A return from `entry` goes back to the latest resumer. */
void *sc_create(sc_entry entry, void *arg, size_t stack_size, void *shared_stack);
void sc_resume(void *coroutine);
/* Goes back to the latest resumer. */
void sc_yield(void);
/* Gets a coroutine that is new, suspended or finished, never an active one. */
void sc_destroy(void *coroutine);

/* Optional. Called once on each thread, before any other function. */
void sc_thread_init(void);
/* Optional. Suspends the caller; `coroutine` runs and takes over the caller's resumer. */
void sc_transfer(void *coroutine);
/* Optional, as a pair. A shared stack is destroyed after all of its coroutines. */
void *sc_shared_stack_create(size_t size);
void sc_shared_stack_destroy(void *stack);

/* Runtime adapter: the library schedules tasks, all on the thread that calls sc_run. Times are in
 * milliseconds, and a time-out of -1 means none. A call that waits suspends only its task. */

/* Starts a task with 64 KiB of stack or more, at once or later. Called by tasks and before sc_run.
 * Returns 0, or -1 if it cannot. */
int sc_spawn(sc_entry entry, void *arg);
/* Runs the tasks until all have returned. Called many times in one process, also when there is no
 * task. */
void sc_run(void);
/* Lets the other tasks, the timers and the descriptors have a turn. */
void sc_task_yield(void);
void sc_sleep(int ms);

/* Optional, as a set: condition variables with no spurious wake-up. Only tasks wait and signal.
 * sc_cond_wait returns 1 if signalled, 0 on a time-out, or -1 if the library does not tell. */
void *sc_cond_create(void);
void sc_cond_destroy(void *cond);
int sc_cond_wait(void *cond, int timeout_ms);
void sc_cond_signal(void *cond);
void sc_cond_broadcast(void *cond);

/* Optional, as a set: poll(2), read(2), write(2) and close(2) for tasks. The pipes and sockets come
 * in blocking mode, which the adapter may change. sc_write may be short. While a task waits for
 * `fd`, sc_close may return -1 and leave it open. */
struct pollfd;
int sc_poll(struct pollfd *fds, int count, int timeout_ms);
long sc_read(int fd, void *buffer, size_t size);
long sc_write(int fd, const void *buffer, size_t size);
int sc_close(int fd);

/* Optional. sc_spawn on a stack from sc_shared_stack_create. */
int sc_spawn_shared(sc_entry entry, void *arg, void *shared_stack);
/* Optional. Turns the library's replacements of libc's calls on for the calling task. */
void sc_enable_hooks(void);

#ifdef __cplusplus
}
#endif

#endif
