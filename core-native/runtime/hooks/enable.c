#include "next.h"

#include "../scheduler/task.h"
#include "swco_hooks.h"

#include <errno.h>

int swco_hooks_enable(bool enabled) {
    /* Also the reference that draws the hooks out of a static library. */
    (void)NEXT(read);
    struct swco_task *task = swco_task_self();
    if (!task) {
        errno = EPERM;
        return -1;
    }
    task->hooked = enabled;
    return 0;
}

bool swco_hooks_enabled(void) {
    return swco_rt_hooked_task() != NULL;
}
