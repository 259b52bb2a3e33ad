#include "next.h"

#include "../scheduler/task.h"
#include "swco_hooks.h"

#include <errno.h>

int swco_hooks_enable(bool enabled) {
    struct swco_task *task = swco_task_self();
    if (!task) {
        return fail_with(EPERM);
    }
    /* Also the reference that draws the hooks out of a static library. */
    if (enabled && !swco_rt_hooks_are_reached()) {
        return fail_with(ENOTSUP);
    }
    task->hooked = enabled;
    return 0;
}

bool swco_hooks_enabled(void) {
    return swco_rt_hooked_task() != NULL;
}
