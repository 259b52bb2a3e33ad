#include "gnu_source.h"

#include "task.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct letter {
    struct link link;
    void (*call)(void *arg);
    void *arg;
};

struct swco_mailbox {
    pthread_mutex_t lock;
    struct list letters;
    bool closed;
    bool notified; /* From a post of the notice until the task next takes the letters. */
    struct notice notice;
    struct inbox *inbox;
    struct swco_task *task;
    bool notice_came;
    atomic_int owners; /* The handle and the delivering task. */
};

static void discard(swco_mailbox *mailbox) {
    pthread_mutex_destroy(&mailbox->lock);
    free(mailbox);
}

static void give_up(swco_mailbox *mailbox) {
    if (--mailbox->owners == 0) {
        discard(mailbox);
    }
}

static void on_notice(struct notice *notice) {
    swco_mailbox *mailbox = CONTAINER_OF(notice, swco_mailbox, notice);
    mailbox->notice_came = true;
    swco_rt_wake(mailbox->task);
}

/* Under the lock. */
static void notify(swco_mailbox *mailbox) {
    if (!mailbox->notified && !mailbox->closed) {
        mailbox->notified = true;
        swco_rt_inbox_post(mailbox->inbox, &mailbox->notice);
    }
}

static void *deliver(void *arg) {
    swco_mailbox *mailbox = arg;
    for (bool closed = false; !closed;) {
        while (!mailbox->notice_came) {
            swco_rt_park(mailbox->task, NULL, NO_DEADLINE);
        }
        mailbox->notice_came = false;

        pthread_mutex_lock(&mailbox->lock);
        struct link *next = mailbox->letters.first;
        mailbox->letters = (struct list){NULL, NULL};
        mailbox->notified = false;
        closed = mailbox->closed;
        pthread_mutex_unlock(&mailbox->lock);

        while (next) {
            struct letter *letter = CONTAINER_OF(next, struct letter, link);
            next = next->next;
            letter->call(letter->arg);
            free(letter);
        }
    }
    mailbox->task->scheduler->expecting--;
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
    *mailbox =
        (swco_mailbox){.lock = PTHREAD_MUTEX_INITIALIZER, .notice.deliver = on_notice, .owners = 2};
    if (swco_spawn(&mailbox->task, deliver, mailbox, 0) != 0) {
        int error = errno;
        discard(mailbox);
        return fail_with(error);
    }
    mailbox->task->joinable = false;
    mailbox->task->scheduler->expecting++;
    mailbox->inbox = mailbox->task->scheduler->poller.instance.inbox;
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

    pthread_mutex_lock(&mailbox->lock);
    bool closed = mailbox->closed;
    if (!closed) {
        notify(mailbox);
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
    notify(mailbox);
    mailbox->closed = true;
    pthread_mutex_unlock(&mailbox->lock);
}

void swco_mailbox_destroy(swco_mailbox *mailbox) {
    if (mailbox) {
        swco_mailbox_close(mailbox);
        give_up(mailbox);
    }
}
