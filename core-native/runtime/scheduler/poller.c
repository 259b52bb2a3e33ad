#include "gnu_source.h"

#include "poller.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

_Static_assert(POLLIN == EPOLLIN && POLLPRI == EPOLLPRI && POLLOUT == EPOLLOUT &&
                   POLLERR == EPOLLERR && POLLHUP == EPOLLHUP && POLLRDNORM == EPOLLRDNORM &&
                   POLLRDBAND == EPOLLRDBAND && POLLWRNORM == EPOLLWRNORM &&
                   POLLWRBAND == EPOLLWRBAND && POLLRDHUP == EPOLLRDHUP,
               "poll bits are passed to epoll unchanged");

struct descriptor {
    struct list watches;
    uint32_t armed;    /* What epoll will report now. */
    uint32_t identity; /* Of a lasting registration; UNKNOWN_IDENTITY for a one-shot one. */
    uint16_t serial;   /* Tells this file's events from those of the number's earlier files. */
    bool registered;
};

/* What a registration carries in its user data. */
union tag {
    uint64_t bits;
    struct {
        int fd;
        uint16_t serial;
        uint16_t lasting;
    };
};

static struct watch *watch_at(struct link *link) {
    return CONTAINER_OF(link, struct watch, link);
}

static void unregister(struct descriptor *descriptor) {
    descriptor->armed = 0;
    descriptor->identity = UNKNOWN_IDENTITY;
    descriptor->registered = false;
    descriptor->serial++;
}

static void wake_all(struct poller *poller, struct descriptor *descriptor) {
    for (struct link *link = descriptor->watches.first; link; link = link->next) {
        poller->wake(watch_at(link)->task);
    }
}

static void file_is_gone(struct poller *poller, struct descriptor *descriptor) {
    unregister(descriptor);
    wake_all(poller, descriptor);
    while (descriptor->watches.first) {
        struct watch *watch = watch_at(descriptor->watches.first);
        watch->closed = true;
        swco_rt_poller_unwatch(poller, watch);
    }
}

int swco_rt_poller_open(struct poller *poller) {
    if (poller->epoll_fd >= 0) {
        return 0;
    }
    for (size_t fd = 0; fd < poller->capacity; fd++) {
        unregister(&poller->descriptors[fd]);
        wake_all(poller, &poller->descriptors[fd]);
    }
    poller->process = getpid();
    poller->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
    return poller->epoll_fd < 0 ? -1 : 0;
}

void swco_rt_poller_abandon(struct poller *poller) {
    int epoll_fd = poller->epoll_fd;
    poller->epoll_fd = -1;
    if (epoll_fd >= 0) {
        close(epoll_fd);
    }
}

void swco_rt_poller_destroy(struct poller *poller) {
    swco_rt_poller_abandon(poller);
    free(poller->descriptors);
}

static int make_room(struct poller *poller, int fd) {
    if ((size_t)fd < poller->capacity) {
        return 0;
    }
    size_t capacity = poller->capacity ? poller->capacity : 64;
    while (capacity <= (size_t)fd) {
        capacity *= 2;
    }
    struct descriptor *grown = realloc(poller->descriptors, capacity * sizeof *grown);
    if (!grown) {
        return -1;
    }
    memset(grown + poller->capacity, 0, (capacity - poller->capacity) * sizeof *grown);
    poller->descriptors = grown;
    poller->capacity = capacity;
    return 0;
}

static int control(struct poller *poller, int operation, int fd, uint32_t events,
                   uint32_t identity) {
    struct descriptor *descriptor = &poller->descriptors[fd];
    bool lasting = identity != UNKNOWN_IDENTITY;
    union tag tag = {.fd = fd, .serial = descriptor->serial, .lasting = lasting};
    struct epoll_event event = {.events = events | (lasting ? 0 : EPOLLONESHOT),
                                .data.u64 = tag.bits};
    if (epoll_ctl(poller->epoll_fd, operation, fd, &event) != 0) {
        return -1;
    }
    descriptor->armed = events;
    descriptor->identity = identity;
    descriptor->registered = true;
    return 0;
}

static int arm(struct poller *poller, int fd, uint32_t events, uint32_t identity) {
    struct descriptor *descriptor = &poller->descriptors[fd];
    if (descriptor->registered) {
        if (identity != UNKNOWN_IDENTITY && identity == descriptor->identity &&
            (events & ~descriptor->armed) == 0) {
            return 0;
        }
        if (control(poller, EPOLL_CTL_MOD, fd, events | descriptor->armed, identity) == 0) {
            return 0;
        }
        file_is_gone(poller, descriptor);
    }
    if (control(poller, EPOLL_CTL_ADD, fd, events, identity) == 0) {
        return 0;
    }
    /* dup2 can bring back a file whose old registration outlived its close. */
    return errno == EEXIST ? control(poller, EPOLL_CTL_MOD, fd, events, identity) : -1;
}

int swco_rt_poller_watch(struct poller *poller, struct watch *watch, uint32_t identity) {
    watch->seen = 0;
    watch->closed = false;
    watch->linked = false;
    if (swco_rt_poller_open(poller) != 0 || make_room(poller, watch->fd) != 0) {
        return -1;
    }
    if (watch->events) {
        watch->events |= POLLERR | POLLHUP;
        /* EPERM is a file whose readiness never changes: only a close can end the wait. */
        if (arm(poller, watch->fd, watch->events, identity) != 0 && errno != EPERM) {
            return -1;
        }
    }
    list_append(&poller->descriptors[watch->fd].watches, &watch->link);
    watch->linked = true;
    poller->watch_count++;
    return 0;
}

void swco_rt_poller_unwatch(struct poller *poller, struct watch *watch) {
    if (watch->linked) {
        list_remove(&poller->descriptors[watch->fd].watches, &watch->link);
        watch->linked = false;
        poller->watch_count--;
    }
}

void swco_rt_poller_forget(struct poller *poller, int fd) {
    bool known = fd >= 0 && (size_t)fd < poller->capacity &&
                 (poller->descriptors[fd].registered || poller->descriptors[fd].watches.first);
    if (!known && fd != poller->epoll_fd) {
        return;
    }
    /* A vfork child shares this memory, but closes descriptors of its own. */
    if (poller->epoll_fd >= 0 && getpid() != poller->process) {
        return;
    }
    if (fd == poller->epoll_fd) {
        poller->epoll_fd = -1;
        return;
    }
    if (poller->descriptors[fd].registered && poller->epoll_fd >= 0) {
        epoll_ctl(poller->epoll_fd, EPOLL_CTL_DEL, fd, NULL);
    }
    file_is_gone(poller, &poller->descriptors[fd]);
}

static void dispatch(struct poller *poller, int fd, uint32_t ready) {
    struct descriptor *descriptor = &poller->descriptors[fd];
    uint32_t wanted = 0;
    uint32_t still_wanted = 0;
    for (struct link *link = descriptor->watches.first; link; link = link->next) {
        struct watch *watch = watch_at(link);
        wanted |= watch->events;
        if (watch->events & ready) {
            watch->seen = watch->events & ready;
            poller->wake(watch->task);
        } else {
            still_wanted |= watch->events;
        }
    }

    int failed = 0;
    if (descriptor->identity == UNKNOWN_IDENTITY) {
        descriptor->armed = 0;
        failed = still_wanted && control(poller, EPOLL_CTL_MOD, fd, still_wanted, UNKNOWN_IDENTITY);
    } else if (!wanted) {
        epoll_ctl(poller->epoll_fd, EPOLL_CTL_DEL, fd, NULL);
        unregister(descriptor);
    } else if (ready & ~wanted) {
        failed = control(poller, EPOLL_CTL_MOD, fd, wanted, descriptor->identity);
    }
    if (failed) {
        file_is_gone(poller, descriptor);
    }
}

int swco_rt_poller_wait(struct poller *poller, int timeout_ms) {
    if (poller->epoll_fd < 0) {
        return swco_rt_poller_open(poller);
    }
    int count = epoll_wait(poller->epoll_fd, poller->batch, POLLER_BATCH, timeout_ms);
    if (count < 0) {
        return errno == EINTR ? 0 : -1;
    }
    for (int i = 0; i < count; i++) {
        union tag tag = {.bits = poller->batch[i].data.u64};
        if (tag.serial == poller->descriptors[tag.fd].serial) {
            dispatch(poller, tag.fd, poller->batch[i].events);
        } else if (tag.lasting) {
            /* The file was closed elsewhere and lives on in a duplicate. Nothing can name its
             * registration any more, and it would fire for ever. */
            swco_rt_poller_abandon(poller);
            return swco_rt_poller_open(poller);
        }
    }
    return 0;
}
