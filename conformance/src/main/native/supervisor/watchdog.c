/* Tells a hang from a slow machine: only time that the worker spends running or asleep counts, not
 * time that it waits for a core. */
#include "supervisor.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define MOST_RESIDENT_BYTES (UINT64_C(1) << 30)
enum { MOST_STALLED_TICKS = 60 * 1000 / SCA_TICK_MS };
enum { USER_TIME_FIELD = 14, SYSTEM_TIME_FIELD = 15, RESIDENT_FIELD = 24 };

struct usage {
    char state;
    word cpu_ms, resident_bytes;
};

static struct usage read_usage(const char *path) {
    struct usage usage = {0};
    char line[1024] = "";
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return usage;
    }
    char *next = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    (void)fclose(file);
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

static bool is_asleep(pid_t worker) {
    char path[320];
    (void)snprintf(path, sizeof path, "/proc/%d/task", worker);
    DIR *threads = opendir(path);
    if (threads == NULL) {
        return false;
    }
    bool asleep = true;
    for (struct dirent *thread; asleep && (thread = readdir(threads)) != NULL;) {
        if (thread->d_name[0] != '.') {
            (void)snprintf(path, sizeof path, "/proc/%d/task/%s/stat", worker, thread->d_name);
            char state = read_usage(path).state;
            asleep = state != 'R' && state != 'D';
        }
    }
    closedir(threads);
    return asleep;
}

enum sca_ending sca_watch(struct sca_watchdog *watchdog, pid_t worker, word patience_ms) {
    struct timespec now;
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    word now_ms = (word)now.tv_sec * 1000 + (word)now.tv_nsec / 1000000;
    if (now_ms < watchdog->next_tick_ms) {
        return SCA_RUNNING;
    }
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/stat", worker);
    struct usage usage = read_usage(path);
    if (watchdog->progress != sca_mailbox->progress) {
        *watchdog = (struct sca_watchdog){.progress = sca_mailbox->progress};
    } else {
        word ran_ms = usage.cpu_ms > watchdog->cpu_ms ? usage.cpu_ms - watchdog->cpu_ms : 0;
        watchdog->stalled_ms += is_asleep(worker) ? SCA_TICK_MS : ran_ms;
        watchdog->stalled_ticks++;
    }
    watchdog->cpu_ms = usage.cpu_ms;
    watchdog->next_tick_ms = now_ms + SCA_TICK_MS;
    if (usage.resident_bytes > MOST_RESIDENT_BYTES) {
        return SCA_OUT_OF_MEMORY;
    }
    bool hung = watchdog->stalled_ms >= patience_ms || watchdog->stalled_ticks > MOST_STALLED_TICKS;
    return hung ? SCA_HUNG : SCA_RUNNING;
}
