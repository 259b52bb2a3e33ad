#include "../scheduler/gnu_source.h"

#include "co_routine_specific.h"
#include "routine.h"

#include <limits.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

struct variable {
    struct link link;
    max_align_t value[];
};

int co_setspecific(pthread_key_t key, const void *value) {
    stCoRoutine_t *co = running_routine();
    if (!co) {
        return pthread_setspecific(key, value);
    }
    if (key >= PTHREAD_KEYS_MAX) {
        return EINVAL;
    }
    if (key >= co->specific_count) {
        const void **grown =
            (const void **)realloc((void *)co->specifics, (key + 1) * sizeof *grown);
        if (!grown) {
            return ENOMEM;
        }
        co->specifics = grown;
        while (co->specific_count <= key) {
            grown[co->specific_count++] = NULL;
        }
    }
    co->specifics[key] = value;
    return 0;
}

void *co_getspecific(pthread_key_t key) {
    const stCoRoutine_t *co = running_routine();
    if (!co) {
        return pthread_getspecific(key);
    }
    return key < co->specific_count ? (void *)co->specifics[key] : NULL;
}

static void free_threads_variable(void *value) {
    free(CONTAINER_OF(value, struct variable, value));
}

pthread_key_t swco_libco_new_variable(void) {
    pthread_key_t key = 0;
    int error = pthread_key_create(&key, free_threads_variable);
    if (error) {
        swco_rt_libco_abort("CO_ROUTINE_SPECIFIC", strerror(error));
    }
    return key;
}

void *swco_libco_variable(pthread_key_t key, size_t size) {
    void *value = co_getspecific(key);
    if (value) {
        return value;
    }
    struct variable *variable = calloc(1, sizeof *variable + size);
    if (!variable || co_setspecific(key, variable->value) != 0) {
        swco_rt_libco_abort("CO_ROUTINE_SPECIFIC", strerror(ENOMEM));
    }
    stCoRoutine_t *co = running_routine();
    if (co) {
        list_append(&co->variables, &variable->link);
    }
    return variable->value;
}

void swco_rt_libco_free_specifics(stCoRoutine_t *co) {
    for (struct link *link = co->variables.first, *next = NULL; link; link = next) {
        next = link->next;
        free(CONTAINER_OF(link, struct variable, link));
    }
    free((void *)co->specifics);
}
