#include "next.h"

#include "../scheduler/poller.h"
#include "../scheduler/scheduler.h"
#include "knowledge.h"

#include <stdatomic.h>

/* Linux's default ceiling on descriptors. Untouched pages of the table cost no memory. */
enum { KNOWN_NUMBERS = 1 << 20 };

struct knowledge {
    atomic_uint changes;
    atomic_uint checked_in; /* The settings epoch in which `for_ever` was found; 0 for never. */
    atomic_bool for_ever;
    atomic_bool drained;
};

static struct knowledge table[KNOWN_NUMBERS];
static atomic_uint changes_to_all;
static atomic_uint settings_epoch = 1; /* Always odd. */

static struct knowledge *about(int fd) {
    return fd >= 0 && fd < KNOWN_NUMBERS ? &table[fd] : NULL;
}

void swco_rt_file_changed(int fd) {
    struct knowledge *known = about(fd);
    if (known) {
        known->changes++;
        known->checked_in = 0;
        known->drained = false;
    }
}

void swco_rt_retire_file(int fd) {
    swco_rt_forget_fds(fd, fd);
    swco_rt_file_changed(fd);
}

void swco_rt_settings_changed(void) {
    settings_epoch += 2;
}

void swco_rt_all_files_changed(void) {
    changes_to_all++;
    swco_rt_settings_changed();
}

uint32_t swco_rt_identity(int fd) {
    const struct knowledge *known = about(fd);
    return known ? (known->changes + changes_to_all) * 2 + 1 : UNKNOWN_IDENTITY;
}

static bool lacks_timeout(int fd, int option) {
    struct timeval timeout = {0};
    socklen_t size = sizeof timeout;
    return getsockopt(fd, SOL_SOCKET, option, &timeout, &size) == 0 && !timeout.tv_sec &&
           !timeout.tv_usec;
}

bool swco_rt_blocks_for_ever(int socket_fd) {
    struct knowledge *known = about(socket_fd);
    unsigned epoch = settings_epoch;
    if (known && known->checked_in == epoch) {
        return known->for_ever;
    }
    bool for_ever = !(NEXT(fcntl)(socket_fd, F_GETFL) & O_NONBLOCK) &&
                    lacks_timeout(socket_fd, SO_RCVTIMEO) && lacks_timeout(socket_fd, SO_SNDTIMEO);
    if (known) {
        known->for_ever = for_ever;
        known->checked_in = epoch;
    }
    return for_ever;
}

bool swco_rt_seems_drained(int fd) {
    const struct knowledge *known = about(fd);
    return known && known->drained && known->checked_in == settings_epoch && known->for_ever;
}

void swco_rt_note_drained(int fd, bool drained) {
    struct knowledge *known = about(fd);
    if (known) {
        atomic_store_explicit(&known->drained, drained, memory_order_relaxed);
    }
}
