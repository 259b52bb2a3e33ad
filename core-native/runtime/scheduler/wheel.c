#include "wheel.h"

void swco_rt_wheel_insert(struct wheel *wheel, struct timer *timer, uint64_t deadline) {
    timer->deadline = deadline > wheel->base ? deadline : wheel->base;
    int highest_difference = 63 - __builtin_clzll((timer->deadline ^ wheel->base) | 1);
    timer->level = highest_difference / WHEEL_DIGIT_BITS;
    timer->slot = (timer->deadline >> (timer->level * WHEEL_DIGIT_BITS)) % WHEEL_SLOTS;
    timer->pending = true;

    struct wheel_slot *slot = &wheel->slots[timer->level][timer->slot];
    if (!slot->timers.first || timer->deadline < slot->earliest) {
        slot->earliest = timer->deadline;
    }
    list_append(&slot->timers, &timer->link);
    wheel->occupied[timer->level] |= UINT64_C(1) << timer->slot;
}

void swco_rt_wheel_cancel(struct wheel *wheel, struct timer *timer) {
    if (!timer->pending) {
        return;
    }
    timer->pending = false;
    struct wheel_slot *slot = &wheel->slots[timer->level][timer->slot];
    list_remove(&slot->timers, &timer->link);
    if (!slot->timers.first) {
        wheel->occupied[timer->level] &= ~(UINT64_C(1) << timer->slot);
    }
}

static struct wheel_slot *first_slot(struct wheel *wheel) {
    for (int level = 0; level < WHEEL_LEVELS; level++) {
        if (wheel->occupied[level]) {
            return &wheel->slots[level][__builtin_ctzll(wheel->occupied[level])];
        }
    }
    return NULL;
}

static struct timer *take_first(struct wheel *wheel, struct wheel_slot *slot) {
    struct timer *timer = CONTAINER_OF(slot->timers.first, struct timer, link);
    swco_rt_wheel_cancel(wheel, timer);
    return timer;
}

uint64_t swco_rt_wheel_next(struct wheel *wheel) {
    const struct wheel_slot *slot = first_slot(wheel);
    return slot ? slot->earliest : UINT64_MAX;
}

struct timer *swco_rt_wheel_take_due(struct wheel *wheel, uint64_t now) {
    for (;;) {
        struct wheel_slot *slot = first_slot(wheel);
        if (!slot || slot->earliest > now) {
            return NULL;
        }
        if (wheel->occupied[0]) {
            return take_first(wheel, slot);
        }
        /* The new base shares this slot's digit, so each of its timers lands on a lower level. */
        wheel->base = slot->earliest;
        while (slot->timers.first) {
            struct timer *timer = take_first(wheel, slot);
            swco_rt_wheel_insert(wheel, timer, timer->deadline);
        }
    }
}
