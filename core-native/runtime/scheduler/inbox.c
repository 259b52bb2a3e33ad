#include "gnu_source.h"

#include "inbox.h"

#include "own_fd.h"
#include "swco_runtime.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/eventfd.h>

static _Atomic(struct inbox *) all_inboxes;
static atomic_uint stop_count;

struct inbox *swco_rt_inbox_take(void) {
    for (struct inbox *inbox = all_inboxes; inbox; inbox = inbox->next) {
        if (!atomic_exchange(&inbox->taken, true)) {
            return inbox;
        }
    }
    struct inbox *inbox = malloc(sizeof *inbox);
    if (inbox) {
        *inbox = (struct inbox){.next = all_inboxes, .taken = true, .bell = -1};
        while (!atomic_compare_exchange_weak(&all_inboxes, &inbox->next, inbox)) {
        }
    }
    return inbox;
}

void swco_rt_inbox_give_back(struct inbox *inbox) {
    swco_rt_inbox_deliver(inbox);
    inbox->taken = false;
}

/* A ring that finds no bell is not lost: the poller notices that, and the scheduler then looks. */
static void ring(struct inbox *inbox) {
    int saved_errno = errno;
    inbox->ringing++;
    int bell = inbox->bell;
    if (bell >= 0 && mark_of(bell) == inbox->mark) {
        eventfd_write(bell, 1);
    }
    inbox->ringing--;
    errno = saved_errno;
}

void swco_rt_inbox_post(struct inbox *inbox, struct notice *notice) {
    struct notice *earlier = inbox->notices;
    do {
        notice->next = earlier;
    } while (!atomic_compare_exchange_weak(&inbox->notices, &earlier, notice));
    if (!earlier) {
        ring(inbox);
    }
}

void swco_rt_inbox_deliver(struct inbox *inbox) {
    struct notice *notice = inbox->notices ? atomic_exchange(&inbox->notices, NULL) : NULL;
    while (notice) {
        struct notice *next = notice->next;
        notice->deliver(notice);
        notice = next;
    }
}

int swco_rt_inbox_take_bell(struct inbox *inbox) {
    int bell = atomic_exchange(&inbox->bell, -1);
    while (inbox->ringing) {
        sched_yield();
    }
    return bell;
}

unsigned swco_rt_stop_count(void) {
    return stop_count;
}

void swco_rt_inboxes_after_fork(void) {
    for (struct inbox *inbox = all_inboxes; inbox; inbox = inbox->next) {
        inbox->ringing = 0;
    }
}

void swco_stop(void) {
    stop_count++;
    for (struct inbox *inbox = all_inboxes; inbox; inbox = inbox->next) {
        ring(inbox);
    }
}
