/* State Threads counts a time-out from its scheduler's last look at the clock, not from the call
 * (runtime.busy). Its reference manual says that time-outs count from the last context switch.
 *
 *   gcc st_busy.c -l:libst.a && ./a.out */
#include <st.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

static bool first_ended, out_of_order;

static void *sleep_at_once(void *unused) {
    st_usleep(100000);
    first_ended = true;
    return unused;
}

static void *work_then_sleep(void *unused) {
    usleep(300000); /* stands for work: no other thread runs */
    st_usleep(50000);
    out_of_order = !first_ended;
    return unused;
}

/* The second sleep begins 300 ms after the first, so it should end last. Comparing the two leaves
 * the machine's speed out of it. */
int main(void) {
    st_init();
    st_thread_create(sleep_at_once, NULL, 0, 0);
    st_thread_join(st_thread_create(work_then_sleep, NULL, 1, 0), NULL);
    printf("%s\n", !out_of_order
                       ? "not found: the sleeps ended in order"
                       : "FOUND: a sleep of 50 ms, begun at 300 ms, ended before one of 100 ms");
    return out_of_order;
}
