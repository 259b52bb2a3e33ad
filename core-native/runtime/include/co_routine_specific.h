/* libco's coroutine-local variables. */
#ifndef SWCO_CO_ROUTINE_SPECIFIC_H
#define SWCO_CO_ROUTINE_SPECIFIC_H

#include "co_routine.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Private. */
pthread_key_t swco_libco_new_variable(void);
void *swco_libco_variable(pthread_key_t key, size_t size);

#ifdef __cplusplus
}

/* Defines `name`, through whose -> each coroutine has a `type` of its own, and so does each thread
 * outside any. It starts as zero bytes, no constructor runs, and co_release frees it. */
#define CO_ROUTINE_SPECIFIC(type, name)                                                            \
    static struct swco_variable_##name {                                                           \
        type *operator->() const {                                                                 \
            static const pthread_key_t key = swco_libco_new_variable();                            \
            return static_cast<type *>(swco_libco_variable(key, sizeof(type)));                    \
        }                                                                                          \
    } name __attribute__((unused));
#endif

#endif
