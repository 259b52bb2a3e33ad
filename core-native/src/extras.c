#define _DEFAULT_SOURCE 1
#include "extras.h"

#include <sys/mman.h>
#include <unistd.h>

#include "tools.h"

/* Linux's numbers, which older headers lack. */
enum { CALL_MAP_SHADOW_STACK = 453, SHADOW_STACK_WITH_TOKEN = 1 };

/* A frame takes 16 bytes or more, and 8 on the shadow stack. 64 KiB is whole pages of any size. */
static size_t shadow_size(struct swco_span stack) {
    const size_t unit = (size_t)64 * 1024;
    return (stack.size / 2 / unit + 1) * unit;
}

bool swco_extras_create(struct swco_extras *extras, struct swco_span stack) {
    *extras = (struct swco_extras){0};
    if (swco_backend_has_shadow_stack()) {
        long low = syscall(CALL_MAP_SHADOW_STACK, 0, shadow_size(stack), SHADOW_STACK_WITH_TOKEN);
        if (low == -1) {
            return false;
        }
        extras->shadow_stack = (void *)low;
        extras->shadow_token = (char *)low + shadow_size(stack) - sizeof(void *);
    }
    return true;
}

void swco_extras_destroy(struct swco_extras *extras, struct swco_span stack) {
    swco_tools_forget(extras, stack);
    if (extras->shadow_stack) {
        munmap(extras->shadow_stack, shadow_size(stack));
    }
    *extras = (struct swco_extras){0};
}
