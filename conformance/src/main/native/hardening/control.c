/* Turns a protection on in each worker. Started with --control, the program instead tries whether
 * that protection really traps. */
#include "control.h"
#include "supervisor.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* No earlier: the toolchain's own constructors may have been built without protection. */
void sca_serve_protected(void (*serve)(void)) {
    sca_enforce(serve);
    sca_fail("turn the protection on", errno);
}

static void on_trap(int signal) {
    (void)signal;
    _exit(SCA_VIOLATION_TRAPPED);
}

static void violate(void) {
    sca_violate();
    _exit(SCA_VIOLATION_IGNORED);
}

static void run_control(int argc, char **argv) {
    if (argc != 2 || strcmp(argv[1], "--control") != 0) {
        return;
    }
    const struct sigaction action = {.sa_handler = on_trap};
    sigaction(SIGILL, &action, NULL);
    sigaction(SIGSEGV, &action, NULL);
    sca_enforce(violate);
    _exit(SCA_VIOLATION_IGNORED);
}

/* Ahead of the supervisor, which is a constructor. */
__attribute__((used, section(".preinit_array"))) static void (*control)(int, char **) = run_control;
