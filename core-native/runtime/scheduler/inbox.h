/* How other threads and signal handlers reach a scheduler. Posting and ringing take no lock.
 * Inboxes are reused and never freed, so that a handler can go through all of them. */
#ifndef SWCO_RT_INBOX_H
#define SWCO_RT_INBOX_H

#include <stdatomic.h>
#include <stdbool.h>

/* Delivered once for each post, on the scheduler's thread and outside any task. */
struct notice {
    struct notice *next;
    void (*deliver)(struct notice *notice);
};

struct inbox {
    struct inbox *next;
    atomic_int taken; /* Exchanging a byte needs libatomic on RISC-V. */
    _Atomic(struct notice *) notices;
    atomic_int bell; /* An eventfd that the poller watches; -1 while there is none. */
    atomic_int mark;
    atomic_int ringing;
};

/* NULL with errno if memory is short. */
struct inbox *swco_rt_inbox_take(void);
void swco_rt_inbox_give_back(struct inbox *inbox);

void swco_rt_inbox_post(struct inbox *inbox, struct notice *notice);
void swco_rt_inbox_deliver(struct inbox *inbox);

/* Returns the bell's number, which nobody rings from then on. */
int swco_rt_inbox_take_bell(struct inbox *inbox);

/* How often swco_stop has been called. */
unsigned swco_rt_stop_count(void);

/* Only the thread that forked is left, so nobody is ringing. */
void swco_rt_inboxes_after_fork(void);

#endif
