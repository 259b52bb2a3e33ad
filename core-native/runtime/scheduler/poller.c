#include "gnu_source.h"

#include "poller.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

_Static_assert(POLLIN == EPOLLIN && POLLPRI == EPOLLPRI && POLLOUT == EPOLLOUT &&
                   POLLERR == EPOLLERR && POLLHUP == EPOLLHUP && POLLRDNORM == EPOLLRDNORM &&
                   POLLRDBAND == EPOLLRDBAND && POLLWRNORM == EPOLLWRNORM &&
                   POLLWRBAND == EPOLLWRBAND && POLLRDHUP == EPOLLRDHUP,
               "poll bits are passed to epoll unchanged");

enum { AUDIT_BATCH = 1024, REOPEN_RETRY_MS = 10 };

struct descriptor {
    struct list watches[WATCH_KINDS];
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

static bool is_watched(const struct descriptor *descriptor) {
    return descriptor->watches[WATCH_POLL].first || descriptor->watches[WATCH_READER].first ||
           descriptor->watches[WATCH_WRITER].first;
}

/* Each of its watchers then tries its call again, and registers again. */
static void start_afresh(struct poller *poller, struct descriptor *descriptor) {
    unregister(descriptor);
    for (int kind = 0; kind < WATCH_KINDS; kind++) {
        for (struct link *link = descriptor->watches[kind].first; link; link = link->next) {
            poller->wake(watch_at(link)->task);
        }
    }
}

static void file_is_gone(struct poller *poller, struct descriptor *descriptor) {
    start_afresh(poller, descriptor);
    for (int kind = 0; kind < WATCH_KINDS; kind++) {
        while (descriptor->watches[kind].first) {
            struct watch *watch = watch_at(descriptor->watches[kind].first);
            watch->closed = true;
            swco_rt_poller_unwatch(poller, watch);
        }
    }
}

int swco_rt_poller_open(struct poller *poller) {
    if (poller->instance.epoll_fd >= 0) {
        return 0;
    }
    for (size_t fd = 0; fd < poller->capacity; fd++) {
        start_afresh(poller, &poller->descriptors[fd]);
    }
    return swco_rt_instance_open(&poller->instance);
}

static bool drop_instance_if_lost(struct poller *poller) {
    bool lost = !swco_rt_instance_is_intact(&poller->instance);
    if (lost) {
        swco_rt_instance_close(&poller->instance, -1);
    }
    return lost;
}

/* epoll no longer knows the file at this number, or else it is epoll that was closed. */
static void registration_failed(struct poller *poller, struct descriptor *descriptor) {
    if (!drop_instance_if_lost(poller)) {
        file_is_gone(poller, descriptor);
    }
}

void swco_rt_poller_destroy(struct poller *poller) {
    swco_rt_instance_close(&poller->instance, -1);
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
    if (epoll_ctl(poller->instance.epoll_fd, operation, fd, &event) != 0) {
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
        registration_failed(poller, descriptor);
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
        int result = arm(poller, watch->fd, watch->events, identity);
        if (result != 0 && drop_instance_if_lost(poller)) {
            result = swco_rt_poller_open(poller) == 0
                         ? arm(poller, watch->fd, watch->events, identity)
                         : -1;
        }
        /* EPERM is a file whose readiness never changes: only a close can end the wait. */
        if (result != 0 && errno != EPERM) {
            return -1;
        }
    }
    list_append(&poller->descriptors[watch->fd].watches[watch->kind], &watch->link);
    watch->linked = true;
    poller->watch_count++;
    return 0;
}

void swco_rt_poller_unwatch(struct poller *poller, struct watch *watch) {
    if (watch->linked) {
        list_remove(&poller->descriptors[watch->fd].watches[watch->kind], &watch->link);
        watch->linked = false;
        poller->watch_count--;
    }
}

void swco_rt_poller_forget(struct poller *poller, int fd) {
    struct instance *instance = &poller->instance;
    bool is_own = fd == instance->epoll_fd || fd == instance->inbox->bell;
    bool known = (size_t)fd < poller->capacity &&
                 (poller->descriptors[fd].registered || is_watched(&poller->descriptors[fd]));
    /* A vfork child shares this memory, but closes descriptors of its own. */
    if ((!known && !is_own) || (instance->epoll_fd >= 0 && getpid() != instance->process)) {
        return;
    }
    if (is_own) {
        swco_rt_instance_close(instance, fd);
    }
    if (known) {
        if (poller->descriptors[fd].registered && instance->epoll_fd >= 0) {
            epoll_ctl(instance->epoll_fd, EPOLL_CTL_DEL, fd, NULL);
        }
        file_is_gone(poller, &poller->descriptors[fd]);
    }
}

static void audit(struct poller *poller, int fd) {
    struct descriptor *descriptor = &poller->descriptors[fd];
    if (descriptor->armed &&
        control(poller, EPOLL_CTL_MOD, fd, descriptor->armed, descriptor->identity) == 0) {
        return;
    }
    bool is_open = fcntl(fd, F_GETFD) >= 0;
    if (is_open && descriptor->identity != UNKNOWN_IDENTITY) {
        /* Its watchers may have come after the number was reused, as nothing then tested it. */
        start_afresh(poller, descriptor);
    } else if (!is_open || descriptor->armed) {
        file_is_gone(poller, descriptor);
    }
}

void swco_rt_poller_audit(struct poller *poller) {
    if (drop_instance_if_lost(poller)) {
        return;
    }
    for (size_t seen = 0, tested = 0; seen < poller->capacity && tested < AUDIT_BATCH; seen++) {
        size_t fd = poller->audited++ % poller->capacity;
        if (is_watched(&poller->descriptors[fd])) {
            audit(poller, (int)fd);
            tested++;
        }
    }
}

/* Registrations are level-triggered, so the next reader or writer hears in the next turn if it can
 * go on too. */
static void dispatch(struct poller *poller, int fd, uint32_t ready) {
    struct descriptor *descriptor = &poller->descriptors[fd];
    uint32_t wanted = 0;
    uint32_t still_wanted = 0;
    for (int kind = 0; kind < WATCH_KINDS; kind++) {
        for (struct link *link = descriptor->watches[kind].first; link; link = link->next) {
            struct watch *watch = watch_at(link);
            wanted |= watch->events;
            if (watch->events & ready) {
                watch->seen = watch->events & ready;
                poller->wake(watch->task);
            } else {
                still_wanted |= watch->events;
            }
            if (kind != WATCH_POLL && !(ready & (POLLERR | POLLHUP))) {
                still_wanted |= link->next ? watch->events : 0;
                break;
            }
        }
    }

    int failed = 0;
    if (descriptor->identity == UNKNOWN_IDENTITY) {
        descriptor->armed = 0;
        failed = still_wanted && control(poller, EPOLL_CTL_MOD, fd, still_wanted, UNKNOWN_IDENTITY);
    } else if (!wanted) {
        epoll_ctl(poller->instance.epoll_fd, EPOLL_CTL_DEL, fd, NULL);
        unregister(descriptor);
    } else if (ready & ~wanted) {
        failed = control(poller, EPOLL_CTL_MOD, fd, wanted, descriptor->identity);
    }
    if (failed) {
        registration_failed(poller, descriptor);
    }
}

void swco_rt_poller_wait(struct poller *poller, int timeout_ms) {
    struct instance *instance = &poller->instance;
    if (instance->epoll_fd < 0) {
        if (swco_rt_poller_open(poller) != 0 && timeout_ms != 0) {
            poll(NULL, 0, REOPEN_RETRY_MS);
        }
        return;
    }
    int count = epoll_wait(instance->epoll_fd, poller->batch, POLLER_BATCH, timeout_ms);
    if (count < 0 && errno != EINTR) {
        swco_rt_instance_close(instance, -1);
    }
    for (int i = 0; i < count && instance->epoll_fd >= 0; i++) {
        union tag tag = {.bits = poller->batch[i].data.u64};
        if (tag.bits == BELL_TAG) {
            continue;
        }
        bool is_foreign = (size_t)tag.fd >= poller->capacity;
        if (!is_foreign && tag.serial == poller->descriptors[tag.fd].serial) {
            dispatch(poller, tag.fd, poller->batch[i].events);
        } else if (is_foreign || tag.lasting) {
            /* The file was closed elsewhere and lives on in a duplicate. Nothing can name its
             * registration any more, and it would fire for ever. */
            swco_rt_instance_close(instance, -1);
        }
    }
}
