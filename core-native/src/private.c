#include "private.h"

#include <pthread.h>
#include <stdlib.h>

enum { MAX_SPARES = 16, MAX_SPARE_BYTES = 8 * 1024 * 1024 };

/* A coroutine and its stack are allocated and reused together. */
struct unit {
    struct swco_with_extras record;
    struct swco_stack stack;
    size_t size_asked;
    struct unit *next_spare;
};

static SWCO_PER_THREAD struct {
    struct unit *newest;
    size_t count;
    size_t bytes;
    bool trimmed_at_exit;
} spares;

static pthread_key_t exit_key;
static bool have_exit_key;

static struct unit *unlink_spare(struct unit **place) {
    struct unit *unit = *place;
    *place = unit->next_spare;
    spares.count--;
    spares.bytes -= unit->size_asked;
    return unit;
}

static void discard(struct unit *unit) {
    swco_stack_unmap(&unit->stack);
    free(unit);
}

static void discard_oldest_spare(void) {
    struct unit **place = &spares.newest;
    while ((*place)->next_spare) {
        place = &(*place)->next_spare;
    }
    discard(unlink_spare(place));
}

void swco_trim(void) {
    while (spares.newest) {
        discard(unlink_spare(&spares.newest));
    }
}

static void on_thread_exit(void *unused) {
    (void)unused;
    spares.trimmed_at_exit = false; /* a later destructor may destroy more coroutines */
    swco_trim();
}

static void create_exit_key(void) {
    have_exit_key = pthread_key_create(&exit_key, on_thread_exit) == 0;
}

static bool arrange_trim_at_exit(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!spares.trimmed_at_exit) {
        pthread_once(&once, create_exit_key);
        spares.trimmed_at_exit = have_exit_key && pthread_setspecific(exit_key, &spares) == 0;
    }
    return spares.trimmed_at_exit;
}

swco *swco_private_take(size_t stack_size) {
    for (struct unit **place = &spares.newest; *place; place = &(*place)->next_spare) {
        if ((*place)->size_asked == stack_size) {
            return &unlink_spare(place)->record.co;
        }
    }
    struct unit *unit = malloc(sizeof *unit);
    if (!unit || swco_stack_map(&unit->stack, stack_size) != SWCO_OK) {
        free(unit);
        return NULL;
    }
    unit->size_asked = stack_size;
    unit->record.co.stack = &unit->stack;
    return &unit->record.co;
}

void swco_private_give_back(swco *co) {
    struct unit *unit = (struct unit *)co;
    if (unit->size_asked > MAX_SPARE_BYTES || !arrange_trim_at_exit()) {
        discard(unit);
        return;
    }
    unit->next_spare = spares.newest;
    spares.newest = unit;
    spares.count++;
    spares.bytes += unit->size_asked;
    while (spares.count > MAX_SPARES || spares.bytes > MAX_SPARE_BYTES) {
        discard_oldest_spare();
    }
}
