/* Two tasks print in turn. */
#include <stdio.h>

#include <swco_runtime.h>

static void *speak(void *word) {
    for (int i = 1; i <= 3; i++) {
        printf("%s %d\n", (const char *)word, i);
        swco_task_yield();
    }
    return NULL;
}

int main(void) {
    if (swco_spawn(NULL, speak, "ping", 0) || swco_spawn(NULL, speak, "pong", 0) || swco_run()) {
        perror("take_turns");
        return 1;
    }
    return 0;
}
