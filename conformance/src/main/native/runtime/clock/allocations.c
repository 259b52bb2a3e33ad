/* Lets one allocation fail. A subject or sanitizer with its own malloc comes before this one. */
#include "replace.h"

#include <errno.h>
#include <stdlib.h>

static _Thread_local unsigned countdown __attribute__((tls_model("initial-exec")));

void sca_fail_allocation(unsigned nth) {
    countdown = nth;
}

static bool fails(void) {
    bool is_due = countdown == 1;
    countdown -= countdown != 0;
    errno = is_due ? ENOMEM : errno;
    return is_due;
}

void *malloc(size_t size) {
    PLAIN(malloc);
    return fails() ? NULL : plain(size);
}

/* Before glibc 2.34 dlsym calls this, and does without if it fails. */
void *calloc(size_t count, size_t size) {
    static _Thread_local volatile bool looking_up __attribute__((tls_model("initial-exec")));
    if (looking_up) {
        return NULL;
    }
    looking_up = true;
    PLAIN(calloc);
    looking_up = false;
    return fails() ? NULL : plain(count, size);
}

void *realloc(void *old, size_t size) {
    PLAIN(realloc);
    return size != 0 && fails() ? NULL : plain(old, size);
}
