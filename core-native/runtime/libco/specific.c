#include "../scheduler/gnu_source.h"

#include "routine.h"

#include <limits.h>
#include <stdlib.h>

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
