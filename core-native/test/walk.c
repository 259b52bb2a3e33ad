#include "walk.h"

#include <stdlib.h>

#include "check.h"

enum { SLOTS = 8, MAX_FRAME = 6000 };

struct walk {
    unsigned seed;
    int steps_left;
    int refusals;
    swco_shared *shared;
    swco *slots[SLOTS];
    swco *chain[SLOTS + 1]; /* the model: who is active, from the root (NULL) up */
    int depth;
    void *sent;
    char values[256];
};

static int pick(struct walk *walk, int bound) {
    return rand_r(&walk->seed) / 7 % bound;
}

static bool was_refused(struct walk *walk, swco_error error) {
    CHECK(error == SWCO_OK || error == SWCO_ERROR_MEMORY);
    walk->refusals += error != SWCO_OK;
    return error != SWCO_OK;
}

/* Resumes, transfers or yields, as `depth_change` is 1, 0 or -1. */
static void switch_once(struct walk *walk, swco *target, int depth_change) {
    swco *self = swco_current();
    walk->depth += depth_change;
    if (depth_change >= 0) {
        walk->chain[walk->depth] = target;
    }
    walk->sent = &walk->values[pick(walk, sizeof walk->values)];
    swco_result result = depth_change > 0    ? swco_resume(target, walk->sent)
                         : depth_change == 0 ? swco_transfer(target, walk->sent)
                                             : swco_yield(walk->sent);
    if (was_refused(walk, result.error)) {
        walk->depth -= depth_change;
        walk->chain[walk->depth] = self;
        walk->sent = NULL;
    }
    CHECK(result.value == walk->sent);
    CHECK(swco_current() == self && walk->chain[walk->depth] == self);
}

static void switch_in_a_frame(struct walk *walk, swco *target, int depth_change) {
    int size = 1 + pick(walk, pick(walk, 4) == 0 ? MAX_FRAME : 100);
    int salt = pick(walk, 256);
    volatile unsigned char frame[size];
    for (int i = 0; i < size; i++) {
        frame[i] = (unsigned char)(salt + i);
    }
    switch_once(walk, target, depth_change);
    for (int i = 0; i < size; i++) {
        CHECK(frame[i] == (unsigned char)(salt + i));
    }
}

static void take_steps(void *arg);

static void act_on_slot(struct walk *walk, swco **slot) {
    if (!*slot) {
        was_refused(walk, pick(walk, 4) ? swco_create_shared(slot, take_steps, walk, walk->shared)
                                        : swco_create(slot, take_steps, walk, 0));
        return;
    }
    swco_state state = swco_status(*slot);
    if (state == SWCO_RUNNING || state == SWCO_WAITING) {
        return;
    }
    if (state == SWCO_FINISHED || pick(walk, 10) == 0) {
        CHECK_OK(swco_destroy(*slot));
        *slot = NULL;
    } else {
        switch_in_a_frame(walk, *slot, walk->depth == 0 || pick(walk, 3) != 0);
    }
}

static void take_steps(void *arg) {
    struct walk *walk = arg;
    CHECK(swco_current() == walk->chain[walk->depth]);
    while (walk->steps_left-- > 0) {
        int choice = walk->depth == 0 ? 0 : pick(walk, 10);
        if (choice < 7) {
            act_on_slot(walk, &walk->slots[pick(walk, SLOTS)]);
        } else if (choice < 9) {
            switch_in_a_frame(walk, NULL, -1);
        } else {
            break;
        }
    }
    walk->depth--;
    walk->sent = NULL;
}

int walk(unsigned seed, int steps, void (*after_set_up)(void)) {
    struct walk walk = {.seed = seed, .steps_left = steps, .shared = new_pool(2)};
    if (after_set_up) {
        after_set_up();
    }
    take_steps(&walk);
    for (int i = 0; i < SLOTS; i++) {
        CHECK_OK(swco_destroy(walk.slots[i]));
    }
    CHECK_OK(swco_shared_destroy(walk.shared));
    return walk.refusals;
}
