/* recvmmsg and sendmmsg, one message at a time. */
#include "next.h"

#include "../scheduler/task.h"

#include <errno.h>
#include <limits.h>

#ifndef ONLY_TIMED_HOOKS
const char swco_rt_batches_anchor = 0;
#endif

int sendmmsg(int fd, struct mmsghdr *messages, unsigned count, int flags) {
    if (!swco_rt_hooked_task() || (flags & MSG_DONTWAIT) || !count) {
        return NEXT(sendmmsg)(fd, messages, count, flags);
    }
    int saved_errno = errno;
    int sent = 0;
    for (; (unsigned)sent < count && sent < IOV_MAX; sent++) {
        ssize_t size = sendmsg(fd, &messages[sent].msg_hdr, flags);
        if (size < 0) {
            if (sent) {
                keep_cancellation(swco_task_self());
            }
            break;
        }
        messages[sent].msg_len = size;
    }
    errno = sent ? saved_errno : errno;
    return sent ? sent : -1;
}

/* As in the kernel, the time-out is looked at only after each message. */
int recvmmsg(int fd, struct mmsghdr *messages, unsigned count, int flags,
             struct timespec *timeout) {
    if (!swco_rt_hooked_task() || (flags & MSG_DONTWAIT) || !count ||
        (timeout && !is_valid_timespec(timeout))) {
        return NEXT(recvmmsg)(fd, messages, count, flags, timeout);
    }
    int saved_errno = errno;
    uint64_t deadline = timeout ? deadline_in(timeout->tv_sec, timeout->tv_nsec) : NO_DEADLINE;
    int received = 0;
    while ((unsigned)received < count) {
        int hurry = received && (flags & MSG_WAITFORONE) ? MSG_DONTWAIT : 0;
        ssize_t size = recvmsg(fd, &messages[received].msg_hdr, (flags & ~MSG_WAITFORONE) | hurry);
        if (size < 0) {
            if (received) {
                keep_cancellation(swco_task_self());
            }
            break;
        }
        messages[received++].msg_len = size;
        if (timeout) {
            *timeout = time_until(deadline);
            if (!timeout->tv_sec && !timeout->tv_nsec) {
                break;
            }
        }
    }
    errno = received ? saved_errno : errno;
    return received ? received : -1;
}
