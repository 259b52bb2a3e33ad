#include "next.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define AS_STRING(name) #name,
static const char *const names[] = {HOOKED_FUNCTIONS(AS_STRING)};

/* Makes the linker take every file of hooks from a static library. Left to itself it would skip
 * those that only shared libraries call, and all of them if a sanitizer defines the same names. */
#define AS_ADDRESS(name) &swco_rt_##name##_anchor,
__attribute__((used)) static const char *const anchors[] = {HOOK_FILES(AS_ADDRESS)};

static _Atomic(any_function) found[NEXT_FUNCTION_COUNT];

any_function swco_rt_next(enum next_function function) {
    any_function next = atomic_load_explicit(&found[function], memory_order_relaxed);
    if (!next) {
        next = (any_function)dlsym(RTLD_NEXT, names[function]);
        /* There is no next one if libc was loaded before the hooks, which only some code then
         * reaches. */
        void *libc = next ? NULL : dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
        next = libc ? (any_function)dlsym(libc, names[function]) : next;
        if (!next) {
            (void)fprintf(stderr, "swco: the hooks cannot find %s; link libc dynamically\n",
                          names[function]);
            abort();
        }
        atomic_store_explicit(&found[function], next, memory_order_relaxed);
    }
    return next;
}

/* dlsym is not safe in a signal handler, where many of these functions are. */
__attribute__((constructor)) static void find_all(void) {
    for (int function = 0; function < NEXT_FUNCTION_COUNT; function++) {
        swco_rt_next(function);
    }
}

struct pollfd swco_rt_probe;
static bool reached;

/* A sanitizer may stand in front of a hook, so addresses cannot prove that one is reached. */
static void find_out_if_reached(void) {
    void *program = dlopen(NULL, RTLD_LAZY);
    const char *missed = NULL;
    for (int function = 0; function < NEXT_FUNCTION_COUNT && !missed; function++) {
        missed = (any_function)dlsym(program, names[function]) == swco_rt_next(function)
                     ? names[function]
                     : NULL;
    }
    if (!missed && ((__typeof__(&poll))dlsym(program, "poll"))(&swco_rt_probe, 0, 0) != 1) {
        missed = "poll";
    }
    reached = !missed;
    if (missed) {
        (void)fprintf(stderr,
                      "swco: the hooks cannot work, because this program's libraries would call "
                      "libc's own %s.\n"
                      "Link swco-hooks into the executable itself, and do not hide its symbols "
                      "(--exclude-libs, a version script).\n",
                      missed);
    }
}

bool swco_rt_hooks_are_reached(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_out_if_reached);
    return reached;
}
