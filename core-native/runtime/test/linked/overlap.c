/* Says whether two coroutines can wait in another library at once. */
#include <co_routine.h>
#include <stdio.h>

void wait_a_moment(void);

static int waiting, finished;

static void *wait_once(void *unused) {
    co_enable_hook_sys();
    waiting++;
    wait_a_moment();
    finished++;
    return unused;
}

int run(void) {
    for (int i = 0; i < 2; i++) {
        stCoRoutine_t *co = NULL;
        co_create(&co, NULL, wait_once, NULL);
        co_resume(co);
    }
    puts(waiting == 2 && finished == 0 ? "hooked" : "blocked");
    return 0;
}
