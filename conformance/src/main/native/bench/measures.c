/* Takes one sample of one measure in each process. Nothing of the checking agent is linked in, so
 * the subject has the real allocator and the real mmap. */
#include "task.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SAMPLE_NS = 10 * 1000 * 1000 };

/* Tasks add their tags here. A subject that skips work or mixes up stacks gets no figure. */
static volatile word tag_sum;

/* Whether coroutines do arithmetic, which sets a status flag that their resumer lacks. */
static bool inexact;

static word now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (word)now.tv_sec * 1000000000 + (word)now.tv_nsec;
}

static word resident_bytes(void) {
    char text[256] = "";
    FILE *file = fopen("/proc/self/smaps_rollup", "re");
    if (file != NULL) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        (void)fclose(file);
    }
    const char *field = strstr(text, "Rss:");
    if (field == NULL) {
        sca_fail("read /proc/self/smaps_rollup", file == NULL ? errno : ENODATA);
    }
    return strtoull(field + strlen("Rss:"), NULL, 10) * 1024;
}

void scb_answer(enum scb_answer answer, word amount, word operations) {
    SCA_RECORD(answer, 0, 0, amount, operations);
    sca_end(SCA_STOPPED);
}

static void require_laps(word laps, size_t count) {
    if (tag_sum != laps * (count * (count + 1) / 2)) {
        scb_answer(SCB_WRONG_SUM, 0, 0);
    }
    tag_sum = 0;
    sca_begin_step(0);
}

static void yield_forever(void *arg) {
    const struct scb_task *task = arg;
    size_t last = task->live_words - 1;
    volatile word locals[last + 1];
    for (size_t i = 0; i <= last; i++) {
        locals[i] = task->tag;
    }
    volatile double third = 1;
    if (inexact) {
        third = third / 3;
    }
    for (;;) {
        tag_sum += (locals[0] + locals[last]) / 2;
        scb_yield(task);
    }
}

static void finish_at_once(void *arg) {
    const struct scb_task *task = arg;
    tag_sum += task->tag;
    if (scb_has_contexts) {
        scb_yield(task);
    }
}

static void suspend_all(struct scb_task *tasks, size_t count, void *shared) {
    for (size_t i = 0; i < count; i++) {
        scb_create(&tasks[i], yield_forever, shared, i);
        scb_resume(&tasks[i]);
        sca_begin_step(0);
    }
    require_laps(1, count);
}

static word time_laps(const struct scb_task *tasks, size_t count, word laps) {
    word start = now_ns();
    for (word lap = 0; lap < laps; lap++) {
        for (size_t i = 0; i < count; i++) {
            scb_resume(&tasks[i]);
        }
    }
    word elapsed = now_ns() - start;
    require_laps(laps, count);
    return elapsed;
}

/* The shorter batches warm up for the last. */
static _Noreturn void measure_switches(struct scb_task *tasks, size_t count, void *shared) {
    suspend_all(tasks, count, shared);
    time_laps(tasks, count, 1);
    for (word laps = 1;; laps *= 2) {
        word elapsed = time_laps(tasks, count, laps);
        if (elapsed >= SAMPLE_NS && laps * count >= 1024) {
            scb_answer(SCB_MEASURED, elapsed, 2 * laps * count);
        }
    }
}

/* One task lives at a time. There are several so that contexts can be zeroed outside the timing. */
static word time_lives(struct scb_task *tasks, size_t count) {
    word start = now_ns();
    for (size_t i = 0; i < count; i++) {
        scb_create(&tasks[i], finish_at_once, NULL, 0);
        scb_resume(&tasks[i]);
        if (!scb_has_contexts) {
            sc_destroy(tasks[i].handle);
        }
    }
    word elapsed = now_ns() - start;
    require_laps(1, count);
    for (size_t i = 0; i < count; i++) {
        scb_recycle(&tasks[i]);
    }
    return elapsed;
}

static _Noreturn void measure_lives(struct scb_task *tasks, size_t count) {
    time_lives(tasks, count);
    word elapsed = 0;
    word lives = 0;
    for (; elapsed < SAMPLE_NS; lives += count) {
        elapsed += time_lives(tasks, count);
    }
    scb_answer(SCB_MEASURED, elapsed, lives);
}

static _Noreturn void measure_memory(struct scb_task *tasks, size_t count, void *shared) {
    /* The first coroutine and the first reading have one-time costs, which must not count. */
    suspend_all(scb_allocate(1, tasks->live_words * sizeof(word)), 1, shared);
    resident_bytes();
    word before = resident_bytes();
    suspend_all(tasks, count, shared);
    word after = resident_bytes();
    scb_answer(SCB_MEASURED, after > before ? after - before : 0, count);
}

word sca_features(void) {
    return sca_adapter_functions();
}

/* Every process chooses the same core: the last that it may use. */
void sca_prepare(const word *request) {
    (void)request;
    cpu_set_t cores;
    int core = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_SETSIZE - 1 : -1;
    while (core >= 0 && !CPU_ISSET(core, &cores)) {
        core--;
    }
    CPU_ZERO(&cores);
    CPU_SET(core, &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0) {
        sca_fail("pin a process to one core", errno);
    }
}

void sca_serve(const word *words) {
    struct scb_request request;
    memcpy(&request, words, sizeof request);
    inexact = request.workload == SCB_INEXACT_SWITCHES;
    scb_begin();
    void *shared = request.shared ? sc_shared_stack_create(SCB_SHARED_BYTES) : NULL;
    if (request.shared && shared == NULL) {
        scb_answer(SCB_REFUSED, 0, 0);
    }
    struct scb_task *tasks = scb_allocate(request.tasks, request.live_bytes);
    switch (request.workload) {
    case SCB_SWITCHES:
    case SCB_INEXACT_SWITCHES:
        measure_switches(tasks, request.tasks, shared);
    case SCB_LIVES:
        measure_lives(tasks, request.tasks);
    default:
        measure_memory(tasks, request.tasks, shared);
    }
}
