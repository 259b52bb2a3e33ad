#include "gnu_source.h"

#include "task.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>

enum { RETRY_MS = 10 };

struct letter {
    struct link link;
    void (*call)(void *arg);
    void *arg;
};

struct swco_mailbox {
    pthread_mutex_t lock;
    struct list letters;
    bool closed;
    int bell;          /* An eventfd, rung when the list stops being empty and on closing. */
    atomic_int owners; /* The handle and the delivering task. */
};

static void discard(swco_mailbox *mailbox) {
    pthread_mutex_destroy(&mailbox->lock);
    swco_close(mailbox->bell);
    free(mailbox);
}

static void give_up(swco_mailbox *mailbox) {
    if (--mailbox->owners == 0) {
        discard(mailbox);
    }
}

static void *deliver(void *arg) {
    swco_mailbox *mailbox = arg;
    for (bool closed = false; !closed;) {
        if (swco_rt_wait_for_fd(swco_task_self(), mailbox->bell, POLLIN, UNKNOWN_IDENTITY,
                                NO_DEADLINE) < 0) {
            swco_sleep(RETRY_MS);
        }
        eventfd_t rings = 0;
        eventfd_read(mailbox->bell, &rings);

        pthread_mutex_lock(&mailbox->lock);
        struct link *next = mailbox->letters.first;
        mailbox->letters = (struct list){NULL, NULL};
        closed = mailbox->closed;
        pthread_mutex_unlock(&mailbox->lock);

        while (next) {
            struct letter *letter = CONTAINER_OF(next, struct letter, link);
            next = next->next;
            letter->call(letter->arg);
            free(letter);
        }
    }
    give_up(mailbox);
    return NULL;
}

int swco_mailbox_create(swco_mailbox **out) {
    if (!out) {
        return fail_with(EINVAL);
    }
    swco_mailbox *mailbox = malloc(sizeof *mailbox);
    if (!mailbox) {
        return -1;
    }
    *mailbox = (swco_mailbox){.lock = PTHREAD_MUTEX_INITIALIZER,
                              .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                              .owners = 2};
    if (mailbox->bell < 0 || swco_spawn(NULL, deliver, mailbox, 0) != 0) {
        int error = errno;
        discard(mailbox);
        return fail_with(error);
    }
    *out = mailbox;
    return 0;
}

int swco_mailbox_post(swco_mailbox *mailbox, void (*call)(void *arg), void *arg) {
    if (!mailbox || !call) {
        return fail_with(EINVAL);
    }
    struct letter *letter = malloc(sizeof *letter);
    if (!letter) {
        return -1;
    }
    *letter = (struct letter){.call = call, .arg = arg};

    /* The bell is rung under the lock, because the call may destroy the mailbox. */
    pthread_mutex_lock(&mailbox->lock);
    bool closed = mailbox->closed;
    if (!closed) {
        if (!mailbox->letters.first) {
            eventfd_write(mailbox->bell, 1);
        }
        list_append(&mailbox->letters, &letter->link);
    }
    pthread_mutex_unlock(&mailbox->lock);

    if (closed) {
        free(letter);
        return fail_with(EPIPE);
    }
    return 0;
}

void swco_mailbox_close(swco_mailbox *mailbox) {
    pthread_mutex_lock(&mailbox->lock);
    mailbox->closed = true;
    eventfd_write(mailbox->bell, 1);
    pthread_mutex_unlock(&mailbox->lock);
}

void swco_mailbox_destroy(swco_mailbox *mailbox) {
    if (mailbox) {
        swco_mailbox_close(mailbox);
        give_up(mailbox);
    }
}
