#include "next.h"

#include <dlfcn.h>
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
