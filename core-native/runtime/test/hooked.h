#ifndef SWCO_RT_TEST_HOOKED_H
#define SWCO_RT_TEST_HOOKED_H

#include "support.h"

#include <swco_hooks.h>

static inline void *with_hooks(void *body) {
    CHECK(!swco_hooks_enabled() && swco_hooks_enable(true) == 0 && swco_hooks_enabled());
    ((void (*)(void))body)();
    return NULL;
}

static inline void start_hooked(void (*body)(void)) {
    start(with_hooks, (void *)body);
}

#endif
