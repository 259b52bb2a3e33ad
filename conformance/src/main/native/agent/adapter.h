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
    };
    word features = 0;
    for (size_t i = 0; i < SCA_COUNT(defined); i++) {
        features |= (word)defined[i] << i;
    }
    return features;
}

#endif
