/* The supervisor's call-backs: runs a script in the mode that it asks for. */
#include "libc.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PROBE_MS = 5, READS_OF_A_SPIN = 100 };

word sca_features(void) {
    return sca_adapter_functions();
}

/* Before the library starts, so that one of its own descriptors can get the number too. */
static void free_number_zero_if_asked(const struct sca_script *script) {
    for (word i = 0; i < script->step_count; i++) {
        if (script->steps[i].verb == SCA_OPEN_AT && script->steps[i].argument[1] == 0) {
            syscall(SYS_close, STDIN_FILENO);
        }
    }
}

void sca_prepare(const word *request) {
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    sca_raise_descriptor_limit();
    free_number_zero_if_asked((const struct sca_script *)request);
    sca_start_clock((const struct sca_script *)request);
}

static int64_t real_now(void) {
    struct sca_kernel_time now;
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    return (int64_t)now.seconds * SCA_SECOND + now.nanoseconds / 1000;
}

/* Sleeps in real time, to see whether the library does so by calls that the clock replaces. */
static void probe(void *main_thread) {
    struct sca_clock before = *sca_clock;
    int64_t start = real_now();
    sc_sleep(PROBE_MS);
    bool slept = real_now() - start >= (PROBE_MS - 1) * SCA_MS;
    bool spun = sca_clock->reads - before.reads >= READS_OF_A_SPIN;
    bool seen = spun || (sca_clock->reads != before.reads && sca_clock->waits != before.waits);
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

/* A library may lower the limit when it starts, to fit a table of its own. */
static void note_limit(void) {
    sca_note(SCA_LIMIT_FOUND, 0, 0, (struct sca_result){.value = sca_descriptor_limit()});
}

static void serve(const struct sca_script *script) {
    static _Thread_local bool initialised;
    if (!initialised && sc_thread_init != NULL) {
        sc_thread_init();
    }
    initialised = true;
    sca_begin_script(script);
    if (script->mode == SCA_RUN_TASKS) {
        sca_run_tasks(script);
    } else if (script->mode == SCA_COMPARE_CALLS) {
        sca_compare_calls(script);
    } else {
        note_limit();
        note_hooks();
        if (sc_spawn(probe, (void *)syscall(SYS_gettid)) == 0) {
            sc_run();
        }
        note_limit();
    }
}

static void *serve_on_thread(void *script) {
    sca_take_clock();
    serve(script);
    return NULL;
}

static bool asks_for_thread(const struct sca_script *script) {
    for (word i = 0; i < script->step_count; i++) {
        if (script->steps[i].verb == SCA_NEW_THREAD) {
            return true;
        }
    }
    return false;
}

void sca_serve(const word *words) {
    const struct sca_script *script = (const struct sca_script *)words;
    if (!asks_for_thread(script)) {
        serve(script);
        return;
    }
    pthread_t thread;
    int error = pthread_create(&thread, NULL, serve_on_thread, (void *)script);
    if (error != 0) {
        sca_fail("start a thread", error);
    }
    pthread_join(thread, NULL);
}
