/* Runs the tests of the files named by the arguments, each without its _test suffix. */
#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_TESTS = 128 };

static struct {
    const char *file;
    const char *name;
    void (*run)(void);
} tests[MAX_TESTS];
static int test_count;
static bool finished;

void add_test(const char *file, const char *name, void (*run)(void)) {
    CHECK(test_count < MAX_TESTS);
    const char *slash = strrchr(file, '/');
    tests[test_count].file = slash ? slash + 1 : file;
    tests[test_count].name = name;
    tests[test_count++].run = run;
}

void fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    _exit(1);
}

swco *spawn(swco_entry entry, void *arg, swco_shared *shared) {
    swco *co = NULL;
    CHECK_OK(shared ? swco_create_shared(&co, entry, arg, shared)
                    : swco_create(&co, entry, arg, 0));
    return co;
}

swco_shared *new_pool(size_t count) {
    swco_shared *shared = NULL;
    CHECK_OK(swco_shared_create(&shared, count, 0));
    return shared;
}

void *resume(swco *co, void *value) {
    swco_result result = swco_resume(co, value);
    CHECK_OK(result.error);
    return result.value;
}

void *yield(void *value) {
    swco_result result = swco_yield(value);
    CHECK_OK(result.error);
    return result.value;
}

void return_at_once(void *arg) {
    (void)arg;
}

void yield_stack_address(void *arg) {
    (void)arg;
    for (;;) {
        /* On RISC-V the frame pointer is just above the frame, and so may be above the stack. */
        yield((char *)__builtin_frame_address(0) - 1);
    }
}

char *stack_address_of(swco *co) {
    char *address = resume(co, NULL);
    CHECK_OK(swco_destroy(co));
    return address;
}

bool is_mapped(const char *address) {
    unsigned char resident = 0;
    const char *page = address - (uintptr_t)address % (uintptr_t)sysconf(_SC_PAGESIZE);
    return mincore((void *)page, 1, &resident) == 0;
}

/* A ucontext that runs off its end exits with status 0. */
static void check_finished(void) {
    CHECK(finished);
}

int main(int argc, char **argv) {
    CHECK(argc > 1 && atexit(check_finished) == 0);
    for (int suite = 1; suite < argc; suite++) {
        int tests_run = 0;
        for (int i = 0; i < test_count; i++) {
            if (strncmp(tests[i].file, argv[suite], strlen(argv[suite])) == 0) {
                fprintf(stderr, "%s\n", tests[i].name);
                tests[i].run();
                swco_trim();
                tests_run++;
            }
        }
        CHECK(tests_run > 0);
    }
    finished = true;
    return 0;
}
