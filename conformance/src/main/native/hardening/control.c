/* Turns a protection on in each worker. Started with --control, the program instead tries whether
 * that protection really traps. */
#include "control.h"
#include "supervisor.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The harness knows these from Enforced.java. */
enum { VIOLATION_TRAPPED = 42, VIOLATION_IGNORED = 43 };

/* No earlier: the toolchain's own constructors may have been built without protection. */
void sca_constructed(void) {
    if (!sca_enforce()) {
        abort();
    }
}

static void on_trap(int signal) {
    (void)signal;
    _exit(VIOLATION_TRAPPED);
}

static void run_control(int argc, char **argv) {
    if (argc != 2 || strcmp(argv[1], "--control") != 0) {
        return;
    }
    if (sca_enforce()) {
        const struct sigaction action = {.sa_handler = on_trap};
        sigaction(SIGILL, &action, NULL);
        sigaction(SIGSEGV, &action, NULL);
        sca_violate();
    }
    _exit(VIOLATION_IGNORED);
}

/* Ahead of the supervisor, which is a constructor. */
__attribute__((used, section(".preinit_array"))) static void (*control)(int, char **) = run_control;
