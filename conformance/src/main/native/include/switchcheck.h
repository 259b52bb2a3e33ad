/* What a library under test offers to switchcheck. Define one of the two groups. */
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

#ifdef __cplusplus
}
#endif

#endif
