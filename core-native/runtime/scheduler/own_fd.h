/* A program may close the scheduler's own descriptors by any means, and get their numbers again.
 * So each has a mark that the kernel keeps with the file: its owner for signals, which it never
 * sends. */
#ifndef SWCO_RT_OWN_FD_H
#define SWCO_RT_OWN_FD_H

#include <fcntl.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

/* -1 for a number that is closed. */
static inline pid_t mark_of(int fd) {
    struct f_owner_ex owner = {0};
    return fcntl(fd, F_GETOWN_EX, &owner) == 0 ? owner.pid : fcntl(fd, F_GETFD) < 0 ? -1 : 0;
}

/* Returns the mark, which is 0 if the system keeps none. */
static inline pid_t put_mark(int fd) {
    fcntl(fd, F_SETOWN_EX, &(struct f_owner_ex){F_OWNER_TID, (pid_t)syscall(SYS_gettid)});
    return mark_of(fd);
}

#endif
