/* Tells a hang from a slow machine: only time that the worker spends running or asleep counts, not
 * time that it waits for a core. */
#include "supervisor.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MOST_STALLED_TICKS = 60 * 1000 / SCA_TICK_MS };

static bool is_asleep(pid_t worker) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/task", worker);
    DIR *threads = opendir(path);
    if (threads == NULL) {
        return false;
    }
    bool asleep = true;
    for (struct dirent *thread; asleep && (thread = readdir(threads)) != NULL;) {
        if (thread->d_name[0] != '.') {
            char state = sca_thread_usage(worker, (pid_t)strtol(thread->d_name, NULL, 10)).state;
            asleep = state != 0 && !sca_is_runnable(state);
        }
    }
    closedir(threads);
    return asleep;
}

enum sca_ending sca_watch(struct sca_watchdog *watchdog, pid_t worker, word time_limit_ms) {
    struct timespec now;
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    word now_ms = (word)now.tv_sec * 1000 + (word)now.tv_nsec / 1000000;
    if (now_ms < watchdog->next_tick_ms) {
        return SCA_RUNNING;
    }
    struct sca_usage usage = sca_process_usage(worker);
    if (watchdog->progress != sca_mailbox->progress) {
        *watchdog = (struct sca_watchdog){.progress = sca_mailbox->progress};
    } else {
        word ran_ms = usage.cpu_ms > watchdog->cpu_ms ? usage.cpu_ms - watchdog->cpu_ms : 0;
        watchdog->stalled_ms += is_asleep(worker) ? SCA_TICK_MS : ran_ms;
        watchdog->stalled_ticks++;
    }
    watchdog->cpu_ms = usage.cpu_ms;
    watchdog->next_tick_ms = now_ms + SCA_TICK_MS;
    if (usage.resident_bytes > SCA_MEMORY_LIMIT_BYTES) {
        return SCA_OUT_OF_MEMORY;
    }
    bool hung =
        watchdog->stalled_ms >= time_limit_ms || watchdog->stalled_ticks > MOST_STALLED_TICKS;
    return hung ? SCA_HUNG : SCA_RUNNING;
}
