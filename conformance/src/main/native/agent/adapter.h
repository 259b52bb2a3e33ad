/* A subject defines only some of the adapter; the rest are null. */
#ifndef SCA_ADAPTER_H
#define SCA_ADAPTER_H

#include "supervisor.h"

#include <switchcheck.h>

#pragma weak sc_context_make
#pragma weak sc_context_switch
#pragma weak sc_create
#pragma weak sc_resume
#pragma weak sc_yield
#pragma weak sc_destroy
#pragma weak sc_thread_init
#pragma weak sc_transfer
#pragma weak sc_shared_stack_create
#pragma weak sc_shared_stack_destroy
#pragma weak sc_spawn
#pragma weak sc_run
#pragma weak sc_task_yield
#pragma weak sc_sleep
#pragma weak sc_cond_create
#pragma weak sc_cond_destroy
#pragma weak sc_cond_wait
#pragma weak sc_cond_signal
#pragma weak sc_cond_broadcast
#pragma weak sc_poll
#pragma weak sc_read
#pragma weak sc_write
#pragma weak sc_close
#pragma weak sc_spawn_shared
#pragma weak sc_enable_hooks

/* One bit for each function that the subject defines. */
static inline word sca_adapter_functions(void) {
    const bool defined[] = {
        sc_context_make != NULL,
        sc_context_switch != NULL,
        sc_create != NULL,
        sc_resume != NULL,
        sc_yield != NULL,
        sc_destroy != NULL,
        sc_thread_init != NULL,
        sc_transfer != NULL,
        sc_shared_stack_create != NULL,
        sc_shared_stack_destroy != NULL,
        sc_spawn != NULL,
        sc_run != NULL,
        sc_task_yield != NULL,
        sc_sleep != NULL,
        sc_cond_create != NULL,
        sc_cond_destroy != NULL,
        sc_cond_wait != NULL,
        sc_cond_signal != NULL,
        sc_cond_broadcast != NULL,
        sc_poll != NULL,
        sc_read != NULL,
        sc_write != NULL,
        sc_close != NULL,
        sc_spawn_shared != NULL,
        sc_enable_hooks != NULL,
    };
    word features = 0;
    for (size_t i = 0; i < SCA_COUNT(defined); i++) {
        features |= (word)defined[i] << i;
    }
    return features;
}

#endif
