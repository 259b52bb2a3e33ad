/* What a program does that a sanitizer must, or must not, report. The argument names the case. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <swco.h>

static swco *kept[3];
static int counter;

static void hold_a_block(void *arg) {
    void *volatile block = malloc(100);
    for (;;) {
        swco_yield(arg ? (void *)&block : NULL);
    }
}

static void leave(void *status) {
    exit(status != NULL);
}

/* The only pointers are in a private stack, a shared one, copied frames and the thread's own stack.
 */
static __attribute__((noinline)) void keep_blocks(void) {
    swco_shared *shared = NULL;
    swco_shared_create(&shared, 1, 0);
    swco_create(&kept[0], hold_a_block, kept, 0);
    swco_create_shared(&kept[1], hold_a_block, NULL, shared);
    swco_create_shared(&kept[2], hold_a_block, NULL, shared);
    for (int i = 0; i < 3; i++) {
        swco_resume(kept[i], NULL);
    }
}

static void count(void *unused) {
    for (;;) {
        counter++;
        swco_yield(unused);
    }
}

static void *count_in_coroutines(void *times) {
    for (long i = 0; i < (long)times; i++) {
        swco *co = NULL;
        swco_create(&co, count, NULL, 0);
        swco_resume(co, NULL);
        swco_destroy(co);
    }
    return NULL;
}

int main(int argc, char **argv) {
    const char *name = argc == 2 ? argv[1] : "";
    if (strcmp(name, "many") == 0) {
        count_in_coroutines((void *)10000L); /* more than ThreadSanitizer allows at once */
    } else if (strcmp(name, "race") == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, count_in_coroutines, (void *)1L);
        count_in_coroutines((void *)1L);
        pthread_join(thread, NULL);
    } else {
        static swco *last;
        void *volatile own = malloc(200);
        keep_blocks();
        if (strcmp(name, "leak") == 0) {
            swco_destroy(kept[0]);
            swco_trim();
        }
        swco_create(&last, leave, NULL, 0);
        swco_resume(last, (void *)&own);
    }
    return 0;
}
