/* Finds what a worker started, even after it has left the process group. The tag is a random limit
 * on file locks, which Linux hands down through fork and exec and does not enforce. Becoming a
 * subreaper would be plainer, but QEMU refuses that. */
#include "supervisor.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

/* A stray may fork during one sweep, and a dead one stays listed until it is reaped. */
enum { MOST_SWEEPS = 8 };

static rlim_t tag;

void sca_choose_tag(void) {
    if (getrandom(&tag, sizeof tag, 0) != sizeof tag) {
        _exit(1);
    }
    tag = tag >> 2 | UINT64_C(1) << 61;
}

void sca_wear_tag(void) {
    prlimit(0, RLIMIT_LOCKS, &(struct rlimit){tag, tag}, NULL);
}

static bool sweep(void) {
    DIR *processes = opendir("/proc");
    if (processes == NULL) {
        return false;
    }
    bool found = false;
    for (struct dirent *entry; (entry = readdir(processes)) != NULL;) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        struct rlimit limit;
        if (process > 0 && prlimit(process, RLIMIT_LOCKS, NULL, &limit) == 0 &&
            limit.rlim_max == tag) {
            kill(process, SIGKILL);
            found = true;
        }
    }
    closedir(processes);
    return found;
}

void sca_kill_tagged(void) {
    for (int sweeps = 0; sweeps < MOST_SWEEPS && sweep(); sweeps++) {
    }
}
