/* Finds what a worker started, even after it has left the process group. The tag is a random limit
 * on file locks, which Linux passes on through fork and exec and does not enforce. Becoming a
 * subreaper would be simpler, but QEMU refuses that. */
#include "supervisor.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>

/* A process may fork during one scan, and a dead one stays listed until it is reaped. */
enum { MOST_SCANS = 8 };

static rlim64_t tag;

void sca_choose_tag(void) {
    if (getrandom(&tag, sizeof tag, 0) != sizeof tag) {
        sca_fail("get random bytes", errno);
    }
    tag = tag >> 2 | UINT64_C(1) << 61;
}

void sca_tag_this_process(void) {
    prlimit64(0, RLIMIT_LOCKS, &(struct rlimit64){tag, tag}, NULL);
}

static bool kill_tagged_once(void) {
    DIR *processes = opendir("/proc");
    if (processes == NULL) {
        return false;
    }
    bool found = false;
    for (struct dirent *entry; (entry = readdir(processes)) != NULL;) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        struct rlimit64 limit;
        if (process > 0 && prlimit64(process, RLIMIT_LOCKS, NULL, &limit) == 0 &&
            limit.rlim_max == tag) {
            kill(process, SIGKILL);
            found = true;
        }
    }
    closedir(processes);
    return found;
}

void sca_kill_tagged(void) {
    for (int scans = 0; scans < MOST_SCANS && kill_tagged_once(); scans++) {
    }
}
