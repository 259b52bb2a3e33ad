#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

enum { SIZE = 20001, GUARD = 64 * 1024, GUARD_WAS_HIT = 42 };

static char *spare_stack(size_t size) {
    swco *co = NULL;
    CHECK_OK(swco_create(&co, yield_stack_address, NULL, size));
    return stack_address_of(co);
}

TEST(a_stack_is_reused_for_its_own_size_until_trimmed) {
    char *address = spare_stack(SIZE);
    CHECK(spare_stack((size_t)10 * SIZE) != address);
    CHECK(is_mapped(address) && spare_stack(SIZE) == address);
    swco_trim();
    CHECK(!is_mapped(address));
}

static int count_kept(size_t size) {
    enum { COUNT = 40 };
    swco *coroutines[COUNT];
    char *addresses[COUNT];
    for (int i = 0; i < COUNT; i++) {
        CHECK_OK(swco_create(&coroutines[i], yield_stack_address, NULL, size));
    }
    for (int i = 0; i < COUNT; i++) {
        addresses[i] = stack_address_of(coroutines[i]);
    }
    int kept = 0;
    for (int i = 0; i < COUNT; i++) {
        kept += is_mapped(addresses[i]);
    }
    return kept;
}

TEST(spares_are_bounded_in_count_and_bytes) {
    const size_t mebibyte = (size_t)1024 * 1024;
    CHECK(count_kept(SIZE) == 16);
    CHECK(count_kept(2 * mebibyte) == 4);
    CHECK(count_kept(9 * mebibyte) == 0);
}

static volatile char *volatile top;

static void judge_fault(int signal, siginfo_t *info, void *context) {
    (void)signal;
    (void)context;
    /* The writes go down, so they hit a page's last byte; s390x reports only the page. */
    char *hit = (char *)((uintptr_t)info->si_addr | ((uintptr_t)getpagesize() - 1));
    ptrdiff_t distance = top - hit;
    /* Not a mere hole. Unlike mincore under QEMU, msync accepts a protected page. */
    bool in_own_mapping = msync(hit + 1 - GUARD, GUARD, MS_ASYNC) == 0;
    _exit(distance >= SIZE && distance < SIZE + GUARD && in_own_mapping ? GUARD_WAS_HIT : 1);
}

TEST(the_size_asked_for_is_usable_and_then_comes_the_guard) {
    pid_t child = fork();
    if (child == 0) {
        struct sigaction action = {.sa_sigaction = judge_fault, .sa_flags = SA_SIGINFO};
        sigaction(SIGSEGV, &action, NULL);
        top = spare_stack(SIZE);
        for (volatile char *byte = top;; byte--) {
            *byte = 0;
        }
    }
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == GUARD_WAS_HIT);
}

#ifndef SWCO_EMULATED /* QEMU makes the file up. */
/* gcore goes by this file, in which a guard marker does not show. */
static bool map_shows_a_guard_below(const char *address) {
    FILE *maps = fopen("/proc/self/maps", "r");
    CHECK(maps != NULL);
    bool shown = false;
    char rights[5] = "";
    for (unsigned long end = 0; fscanf(maps, "%*x-%lx %4s%*[^\n]", &end, rights) == 2;) {
        shown |=
            strcmp(rights, "---p") == 0 && (uintptr_t)address - end < 2 * SWCO_DEFAULT_STACK_SIZE;
    }
    fclose(maps);
    return shown;
}

TEST(the_environment_can_ask_for_mprotect) {
    CHECK(setenv("SWCO_GUARDS", "mprotect", 1) == 0);
    swco *co = spawn(yield_stack_address, NULL, NULL);
    CHECK(map_shows_a_guard_below(resume(co, NULL)));
    CHECK_OK(swco_destroy(co));
    CHECK(unsetenv("SWCO_GUARDS") == 0);
}
#endif
