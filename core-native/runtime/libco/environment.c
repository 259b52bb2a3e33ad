/* Environment variables of which each coroutine with hooks has its own value. */
#include "../scheduler/gnu_source.h"

#include "routine.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char **own_names;
static size_t own_name_count;

void co_set_env_list(const char *names[], size_t count) {
    if (own_names) {
        return;
    }
    own_names = (char **)calloc(count + 1, sizeof *own_names);
    for (size_t i = 0; i < count; i++) {
        if (names[i] && (!own_names || !(own_names[own_name_count++] = strdup(names[i])))) {
            swco_rt_libco_abort(__func__, strerror(ENOMEM));
        }
    }
}

void swco_rt_libco_free_environment(stCoRoutine_t *co) {
    for (size_t i = 0; co->environment && i < own_name_count; i++) {
        free(co->environment[i]);
    }
    free((void *)co->environment);
}

/* The name's place in the list, or -1 if the caller sees the process's value. */
static ptrdiff_t own_place(const char *name) {
    if (own_name_count && running_routine() && swco_rt_hooked_task()) {
        for (size_t i = 0; i < own_name_count; i++) {
            if (strcmp(own_names[i], name) == 0) {
                return (ptrdiff_t)i;
            }
        }
    }
    return -1;
}

/* It reads `environ` itself: an allocator may ask while it starts, when dlsym cannot work. */
char *getenv(const char *name) {
    ptrdiff_t place = own_place(name);
    if (place >= 0) {
        char **values = running_routine()->environment;
        return values ? values[place] : NULL;
    }
    size_t length = strlen(name);
    for (char **entry = environ; length && entry && *entry; entry++) {
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') {
            return *entry + length + 1;
        }
    }
    return NULL;
}

static int replace(ptrdiff_t place, const char *value) {
    stCoRoutine_t *co = running_routine();
    if (!co->environment) {
        co->environment = (char **)calloc(own_name_count, sizeof *co->environment);
    }
    char *copy = co->environment && value ? strdup(value) : NULL;
    if (!co->environment || (value && !copy)) {
        return -1;
    }
    free(co->environment[place]);
    co->environment[place] = copy;
    return 0;
}

/* libc's, also where it was loaded before this library. */
static void *plain(const char *name) {
    void *next = dlsym(RTLD_NEXT, name);
    return next ? next : dlsym(RTLD_DEFAULT, name);
}

int setenv(const char *name, const char *value, int overwrite) {
    ptrdiff_t place = own_place(name);
    if (place < 0) {
        return ((__typeof__(&setenv))plain("setenv"))(name, value, overwrite);
    }
    return overwrite || !getenv(name) ? replace(place, value) : 0;
}

int unsetenv(const char *name) {
    ptrdiff_t place = own_place(name);
    return place < 0 ? ((__typeof__(&unsetenv))plain("unsetenv"))(name) : replace(place, NULL);
}
