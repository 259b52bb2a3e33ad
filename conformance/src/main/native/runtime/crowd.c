/* Very many tasks at once. They have no names, so the trace gets only their number. */
#include "runtime.h"

#include <errno.h>
#include <stdlib.h>

enum { LONGEST_SLEEP_MS = 50, PATIENCE_MS = 500 };

struct member {
    int sleep_ms, starts, ends;
    bool woke_early;
};

static word activity;

static void note_activity(void) {
    activity++;
    sca_show_progress();
    sca_work(0);
}

static void member_main(void *arg) {
    struct member *member = arg;
    member->starts++;
    note_activity();
    int64_t due = sca_clock->now + (int64_t)member->sleep_ms * SCA_MS;
    sc_sleep(member->sleep_ms);
    member->woke_early |= sca_clock->now + SCA_MS <= due;
    member->ends++;
    note_activity();
}

/* The value is how many tasks the library took. The detail is how many of them did all right. */
struct sca_result sca_run_crowd(unsigned task, int count) {
    struct member *members = calloc((size_t)count, sizeof *members);
    if (members == NULL) {
        sca_fail("allocate a crowd of tasks", errno);
    }
    struct sca_result result = {0};
    for (; result.value < count; result.value++) {
        struct member *member = &members[result.value];
        member->sleep_ms = 1 + (int)(result.value * 37 % LONGEST_SLEEP_MS);
        note_activity();
        if (sc_spawn(member_main, member) != 0) {
            break;
        }
    }
    for (word before = activity - 1; before != activity;) {
        before = activity;
        sca_expect_wake(task, PATIENCE_MS);
        sc_sleep(PATIENCE_MS);
    }
    for (int i = 0; i < result.value; i++) {
        result.detail += members[i].starts == 1 && members[i].ends == 1 && !members[i].woke_early;
    }
    if (result.detail == result.value) {
        free(members); /* Otherwise a straggler may still come to use it. */
    }
    return result; /* NOLINT(clang-analyzer-unix.Malloc) */
}
