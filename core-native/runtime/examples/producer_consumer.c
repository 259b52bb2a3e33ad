/* A producer and a consumer share a queue of two places. Tasks switch only when they wait, so the
 * queue needs no lock. */
#include <stdio.h>

#include <swco_runtime.h>

enum { PLACES = 2, ITEMS = 10, NO_TIMEOUT = -1 };

struct queue {
    int items[PLACES];
    int added;
    int taken;
    swco_cond *changed;
};

static void *produce(void *arg) {
    struct queue *queue = arg;
    for (int item = 1; item <= ITEMS; item++) {
        while (queue->added - queue->taken == PLACES) {
            swco_cond_wait(queue->changed, NO_TIMEOUT);
        }
        queue->items[queue->added++ % PLACES] = item;
        swco_cond_signal(queue->changed);
    }
    return NULL;
}

static void *consume(void *arg) {
    struct queue *queue = arg;
    int sum = 0;
    while (queue->taken < ITEMS) {
        while (queue->added == queue->taken) {
            swco_cond_wait(queue->changed, NO_TIMEOUT);
        }
        sum += queue->items[queue->taken++ % PLACES];
        swco_cond_signal(queue->changed);
    }
    printf("%d items, sum %d\n", queue->taken, sum);
    return NULL;
}

int main(void) {
    struct queue queue = {0};
    if (swco_cond_create(&queue.changed) || swco_spawn(NULL, consume, &queue, 0) ||
        swco_spawn(NULL, produce, &queue, 0) || swco_run()) {
        perror("producer_consumer");
        return 1;
    }
    return swco_cond_destroy(queue.changed);
}
