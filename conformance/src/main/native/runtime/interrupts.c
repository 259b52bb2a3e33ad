/* Signals that the program handles, and that are none of the library's business. */
#include "runtime.h"

#include <signal.h>

enum { INTERRUPT_SIGNAL = SIGWINCH };

static int64_t planned[SCA_MOST_STEPS]; /* the latest first */
static size_t planned_count;
static volatile sig_atomic_t handled;

static void handle(int signal) {
    (void)signal;
    handled = 1;
}

void sca_forget_interrupts(void) {
    planned_count = 0;
}

void sca_plan_interrupt(int64_t time) {
    /* SA_RESTART restarts none of the calls that a scheduler waits in. */
    sigaction(INTERRUPT_SIGNAL, &(struct sigaction){.sa_handler = handle, .sa_flags = SA_RESTART},
              NULL);
    if (planned_count == SCA_MOST_STEPS) {
        return; /* Only a task that is resumed in an old state gets here. */
    }
    size_t place = planned_count++;
    for (; place > 0 && planned[place - 1] < time; place--) {
        planned[place] = planned[place - 1];
    }
    planned[place] = time;
}

int64_t sca_next_interrupt(void) {
    return planned_count == 0 ? SCA_FOR_EVER : planned[planned_count - 1];
}

bool sca_interrupt(void) {
    planned_count--;
    handled = 0;
    (void)raise(INTERRUPT_SIGNAL);
    return handled;
}
