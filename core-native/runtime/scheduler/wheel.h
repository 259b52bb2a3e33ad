/* A hierarchical timer wheel that covers the whole 64-bit clock, with O(1) insert and cancel.
 *
 * Read times as base-64 numbers. A timer's level is the highest digit in which its deadline
 * differs from `base`, and its slot is that digit. So the first occupied slot of the lowest
 * occupied level holds the next timer, and a timer moves down at most once for each level. */
#ifndef SWCO_RT_WHEEL_H
#define SWCO_RT_WHEEL_H

#include "list.h"

#include <stdbool.h>
#include <stdint.h>

enum { WHEEL_DIGIT_BITS = 6, WHEEL_SLOTS = 64, WHEEL_LEVELS = 11 };

struct timer {
    struct link link;
    uint64_t deadline;
    uint8_t level;
    uint8_t slot;
    bool pending;
};

struct wheel_slot {
    struct list timers;
    uint64_t earliest; /* Cancelling does not raise it, so it is a lower bound. */
};

/* Zeroed memory is an empty wheel. */
struct wheel {
    uint64_t base; /* No deadline in the wheel is earlier. */
    uint64_t occupied[WHEEL_LEVELS];
    struct wheel_slot slots[WHEEL_LEVELS][WHEEL_SLOTS];
};

void swco_rt_wheel_insert(struct wheel *wheel, struct timer *timer, uint64_t deadline);

/* Does nothing to a timer that is not pending. */
void swco_rt_wheel_cancel(struct wheel *wheel, struct timer *timer);

/* No timer is due before the result, which is UINT64_MAX for an empty wheel. */
uint64_t swco_rt_wheel_next(struct wheel *wheel);

/* Removes a timer that is due at `now`, by deadline and then by age; NULL if none is. */
struct timer *swco_rt_wheel_take_due(struct wheel *wheel, uint64_t now);

#endif
