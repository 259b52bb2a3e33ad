#include <pthread.h>
#include <stdlib.h>

#include "check.h"

enum { SIZE = 64 * 1024 + 5 };

struct pair {
    swco_context inner;
    swco_context *outer;
    int visits;
};

static void count_visits(void *arg) {
    struct pair *pair = arg;
    for (int visit = 1;; visit++) {
        pair->visits = visit;
        swco_context_switch(&pair->inner, pair->outer);
    }
}

static void *visit(void *arg) {
    struct pair *pair = arg;
    swco_context outer = {0};
    pair->outer = &outer;
    swco_context_switch(&outer, &pair->inner);
    pair->outer = NULL;
    return NULL;
}

TEST(a_context_runs_on_any_memory_and_any_thread) {
    char *memory = malloc(SIZE + 3);
    struct pair pair = {0};
    swco_context_make(&pair.inner, memory + 3, SIZE, count_visits, &pair);
    visit(&pair);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, visit, &pair) == 0 && pthread_join(thread, NULL) == 0);
    visit(&pair);
    CHECK(pair.visits == 3);

    swco_context_release(&pair.inner);
    for (volatile char *byte = memory; byte < memory + SIZE; byte++) {
        *byte = 0; /* the tools would object if the frames' marks were still there */
    }
    free(memory);
}
