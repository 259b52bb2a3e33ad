/* The steps that poll. A filler is an entry that can never be ready. */
#include "runtime.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int64_t lacks[SCA_TASKS];

void sca_plan_lack(unsigned task, int64_t lack) {
    lacks[task] = lack;
}

static struct pollfd watch(struct sca_channel_end *end, int64_t choice) {
    static const short events[] = {SCA_EVENTS_CHOICES};
    end->waiters++;
    return (struct pollfd){end->fd, events[choice], 0};
}

static struct sca_result timed_poll(unsigned task, struct pollfd *fds, int count, int timeout_ms) {
    sca_expect_wake(task, timeout_ms);
    int ready = sc_poll(fds, count, timeout_ms);
    return (struct sca_result){.value = ready, .error = ready < 0 ? errno : 0};
}

/* The entries are on the task's stack, as they are in real programs. The detail is their revents.
 */
static struct sca_result poll_ends(const struct sca_step *step, int count) {
    const int64_t *argument = step->argument;
    struct pollfd fds[2] = {{0}};
    struct sca_channel_end *watched[2];
    for (int i = 0; i < count; i++) {
        watched[i] = sca_ends[argument[2 * i]];
        fds[i] = watch(watched[i], argument[2 * i + 1]);
    }
    struct sca_result result = timed_poll(step->task, fds, count, (int)argument[2 * count]);
    for (int i = 0; i < count; i++) {
        watched[i]->waiters--;
    }
    result.detail = (uint16_t)fds[0].revents | (int64_t)(uint16_t)fds[1].revents << 16;
    return result;
}

static int open_filler(enum sca_filler kind, int index) {
    if (kind == SCA_NEGATIVE) {
        return index % 2 == 0 ? -1 : ~index; /* poll(2) suggests the complement. */
    }
    int fd = (int)syscall(SYS_eventfd2, 0, 0);
    if (fd < 0) {
        sca_fail("open enough descriptors", errno);
    }
    return fd;
}

/* Polls fillers, and then `last` if there is one. The detail is its revents, and above them the
 * number of fillers that have any. Those start with stale ones, as in an array that is reused. */
static struct sca_result poll_fillers(unsigned task, const int64_t *argument,
                                      const struct pollfd *last) {
    int fillers = (int)argument[0];
    int count = fillers + (last != NULL);
    struct pollfd *fds = calloc((size_t)fillers + 1, sizeof *fds);
    int *numbers = calloc((size_t)fillers + 1, sizeof *numbers);
    if (fds == NULL || numbers == NULL) {
        sca_fail("allocate the entries of a poll", errno);
    }
    for (int i = 0; i < fillers; i++) {
        numbers[i] = open_filler(argument[1], i);
        fds[i] = (struct pollfd){numbers[i], POLLIN, POLLIN};
    }
    if (last != NULL) {
        fds[fillers] = *last;
    }
    if (lacks[task] >= 0) {
        sca_begin_shortage(lacks[task]);
        lacks[task] = -1;
    }
    struct sca_result result = timed_poll(task, count == 0 ? NULL : fds, count, (int)argument[2]);
    sca_end_shortage();
    result.detail = (uint16_t)fds[fillers].revents;
    for (int i = 0; i < fillers; i++) {
        result.detail += (int64_t)(fds[i].revents != 0) << 16;
        if (numbers[i] >= 0) {
            sc_close(numbers[i]);
        }
    }
    free(numbers);
    free(fds);
    return result;
}

struct sca_result sca_poll_step(const struct sca_step *step) {
    if (step->verb == SCA_POLL_FILLERS) {
        return poll_fillers(step->task, step->argument, NULL);
    }
    if (step->verb != SCA_POLL_MANY) {
        return poll_ends(step, step->verb == SCA_POLL ? 1 : 2);
    }
    struct sca_channel_end *end = sca_ends[step->argument[0]];
    struct pollfd last = watch(end, step->argument[1]);
    struct sca_result result = poll_fillers(step->task, step->argument + 2, &last);
    end->waiters--;
    return result;
}
