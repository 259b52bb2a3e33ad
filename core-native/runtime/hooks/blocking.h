/* The waiting part of one blocking call on one descriptor. */
#ifndef SWCO_HOOKS_BLOCKING_H
#define SWCO_HOOKS_BLOCKING_H

#include "../scheduler/task.h"

struct blocking {
    struct swco_task *task;
    int fd;
    short direction; /* POLLIN or POLLOUT. */
    bool is_socket;
    /* The rest starts as zero. */
    bool started;
    bool expired;
    bool woken_by_error;
    unsigned naps;
    uint64_t deadline;
};

/* Each returns true to try the call again, or false with the errno to fail with: EAGAIN if the
 * descriptor does not block or its time-out has passed, EBADF if it was closed meanwhile, or
 * ECANCELED. */

bool swco_rt_block(struct blocking *call);

/* For a condition that epoll cannot report. Naps grow from 1 ms to 32 ms. */
bool swco_rt_nap(struct blocking *call);

/* Lets other tasks run if this one has made many calls in a row that never had to wait. */
bool swco_rt_take_turns(struct blocking *call);

/* Whether poll reports anything for the call now. */
bool swco_rt_is_ready(const struct blocking *call);

/* An integer option at SOL_SOCKET, or -1. */
int swco_rt_socket_option(int fd, int option);

#endif
