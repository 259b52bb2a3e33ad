/* Reads a process's or a thread's stat file. It takes no lock and allocates nothing. */
#include "supervisor.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { USER_TIME_FIELD = 14, SYSTEM_TIME_FIELD = 15, RESIDENT_FIELD = 24 };

static struct sca_usage read_usage(const char *path) {
    struct sca_usage usage = {0};
    char line[1024] = "";
    long file = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return usage;
    }
    syscall(SYS_read, file, line, sizeof line - 1);
    syscall(SYS_close, file);
    char *next = strrchr(line, ')');
    if (next == NULL) {
        return usage;
    }
    usage.state = next[2];
    next += 3;
    for (int field = 4; field <= RESIDENT_FIELD; field++) {
        word value = strtoull(next, &next, 10);
        if (field == USER_TIME_FIELD || field == SYSTEM_TIME_FIELD) {
            usage.cpu_ms += value * 1000 / (word)sysconf(_SC_CLK_TCK);
        } else if (field == RESIDENT_FIELD) {
            usage.resident_bytes = value * (word)sysconf(_SC_PAGESIZE);
        }
    }
    return usage;
}

struct sca_usage sca_process_usage(pid_t process) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/stat", process);
    return read_usage(path);
}

struct sca_usage sca_thread_usage(pid_t process, pid_t thread) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/task/%d/stat", process, thread);
    return read_usage(path);
}
