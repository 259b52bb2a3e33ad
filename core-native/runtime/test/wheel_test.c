/* Random inserts, cancels and steps of every magnitude, against a plain array. */
#include "../scheduler/wheel.h"
#include "support.h"

enum { TIMERS = 64, ROUNDS = 200, STEPS = 500 };

static struct wheel wheel;
static struct timer timers[TIMERS];
static struct {
    uint64_t deadline;
    int inserted_at;
    bool pending;
} model[TIMERS];

static uint64_t random_bits(void) {
    static uint64_t state = 0x9e3779b97f4a7c15;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

static uint64_t some_time_after(uint64_t now, unsigned most_bits) {
    uint64_t span = random_bits() >> (63 - random_bits() % most_bits);
    return span > UINT64_MAX - now ? UINT64_MAX : now + span;
}

static int first_in_model(void) {
    int first = -1;
    for (int i = 0; i < TIMERS; i++) {
        if (model[i].pending && (first < 0 || model[i].deadline < model[first].deadline ||
                                 (model[i].deadline == model[first].deadline &&
                                  model[i].inserted_at < model[first].inserted_at))) {
            first = i;
        }
    }
    return first;
}

static void expire(uint64_t now) {
    int first = first_in_model();
    for (; first >= 0 && model[first].deadline <= now; first = first_in_model()) {
        CHECK(swco_rt_wheel_take_due(&wheel, now) == &timers[first]);
        model[first].pending = false;
    }
    CHECK(swco_rt_wheel_take_due(&wheel, now) == NULL);
    uint64_t next = swco_rt_wheel_next(&wheel);
    CHECK(first < 0 ? next == UINT64_MAX : next > now && next <= model[first].deadline);
}

int main(void) {
    for (unsigned round = 0; round < ROUNDS; round++) {
        unsigned most_bits = round % 64 + 1;
        uint64_t now = some_time_after(0, 64);
        memset(&wheel, 0, sizeof wheel);
        for (int step = 0; step < STEPS; step++) {
            size_t i = random_bits() % TIMERS;
            swco_rt_wheel_cancel(&wheel, &timers[i]);
            model[i].pending = random_bits() % 4 != 0;
            model[i].deadline = some_time_after(now, most_bits);
            model[i].inserted_at = step;
            if (model[i].pending) {
                swco_rt_wheel_insert(&wheel, &timers[i], model[i].deadline);
            }
            if (random_bits() % 8 == 0) {
                now = some_time_after(now, most_bits);
                expire(now);
            }
        }
        expire(UINT64_MAX);
    }
    return 0;
}
