#include "libc.h"

#include <sys/syscall.h>
#include <unistd.h>

enum { PROBE_MS = 5 };

word sca_features(void) {
    return sca_adapter_functions();
}

void sca_prepare(const word *request) {
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    sca_start_clock(((const struct sca_request *)request)->mode != SCA_PROBE);
}

static int64_t real_now(void) {
    struct timespec now;
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    return now.tv_sec * SCA_SECOND + now.tv_nsec / 1000;
}

/* Sleeps in real time, to see whether the library does so by calls that the clock replaces. */
static void probe(void *main_thread) {
    struct sca_clock before = *sca_clock;
    int64_t start = real_now();
    sc_sleep(PROBE_MS);
    bool slept = real_now() - start >= (PROBE_MS - 1) * SCA_MS;
    bool seen = sca_clock->reads != before.reads && sca_clock->waits != before.waits;
    bool elsewhere = syscall(SYS_gettid) != (long)main_thread;
    sca_note(SCA_PROBED, 0, 0, (struct sca_result){.value = slept && !seen, .detail = elsewhere});
}

static void note_hooks(void) {
    int64_t bits = 0;
    for (int call = 0; sc_enable_hooks != NULL && call < SCA_CALL_COUNT; call++) {
        bits |= (int64_t)sca_libc(false)->is_hooked[call] << call;
    }
    sca_note(SCA_HOOKS_FOUND, 0, 0, (struct sca_result){.value = bits});
}

void sca_serve(const word *words) {
    static bool initialised;
    if (!initialised && sc_thread_init != NULL) {
        sc_thread_init();
    }
    initialised = true;
    const struct sca_request *request = (const struct sca_request *)words;
    sca_begin_program();
    if (request->mode == SCA_RUN_TASKS) {
        sca_run_tasks(request);
    } else if (request->mode == SCA_COMPARE_CALLS) {
        sca_compare_calls(request);
    } else {
        note_hooks();
        if (sc_spawn(probe, (void *)syscall(SYS_gettid)) == 0) {
            sc_run();
        }
    }
}
