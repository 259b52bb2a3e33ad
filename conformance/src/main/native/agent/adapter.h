/* A subject defines only some of the adapter; the rest are null. */
#ifndef SCA_ADAPTER_H
#define SCA_ADAPTER_H

#include "supervisor.h"

#include <switchcheck.h>

/* Defined by allocator/malloc.c, if that is linked. */
void sca_malloc_is_watched(void);

/* clang-format off */
#define SCA_ADAPTER(X) \
    X(sc_context_make) X(sc_context_switch) \
    X(sc_create) X(sc_resume) X(sc_yield) X(sc_destroy) X(sc_thread_init) X(sc_transfer) \
    X(sc_shared_stack_create) X(sc_shared_stack_destroy) \
    X(sc_spawn) X(sc_run) X(sc_task_yield) X(sc_sleep) \
    X(sc_cond_create) X(sc_cond_destroy) X(sc_cond_wait) \
    X(sc_cond_signal) X(sc_cond_broadcast) \
    X(sc_poll) X(sc_read) X(sc_write) X(sc_close) \
    X(sc_spawn_shared) X(sc_enable_hooks) \
    X(sca_malloc_is_watched)
/* clang-format on */

#define SCA_PRAGMA(text) _Pragma(#text)
#define SCA_MAKE_WEAK(name) SCA_PRAGMA(weak name)
SCA_ADAPTER(SCA_MAKE_WEAK)

#define SCA_BIT_NUMBER(name) SCA_BIT_##name,
enum sca_adapter_bit { SCA_ADAPTER(SCA_BIT_NUMBER) };

/* One bit for each function that the subject defines. */
static inline word sca_adapter_functions(void) {
    word features = 0;
#define SCA_ADD_BIT(name) features |= (word)((name) != NULL) << SCA_BIT_##name;
    SCA_ADAPTER(SCA_ADD_BIT)
    return features;
}

#endif
