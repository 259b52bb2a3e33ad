/* Two pipes and two socket pairs, and the steps on them. End 2n is a pipe's read end. */
#include "runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PIPES = 2, CHANNELS = 4, ENDS = 2 * CHANNELS, PATTERN_PERIOD = 65521, SMALL_BUFFER = 4096 };
enum { MOST_STEPS = 1000 };

/* One life of an end. A task that still waits for it after a close keeps it. */
struct end {
    int fd;
    bool open, writing;
    unsigned waiters;
    word next_read, next_write; /* places in the pattern */
};

word sca_readiness;
static struct end lives[ENDS + 2 * MOST_STEPS];
static size_t life_count;
static struct end *ends[ENDS];
static unsigned char buffers[SCA_TASKS][SCA_MOST_BYTES];

const unsigned char *sca_pattern(word offset) {
    static unsigned char pattern[PATTERN_PERIOD + SCA_MOST_BYTES];
    static word state;
    if (state == 0) {
        for (size_t i = 0; i < PATTERN_PERIOD; i++) {
            state = state * UINT64_C(6364136223846793005) + 1;
            pattern[i] = (unsigned char)(state >> 56);
        }
        memcpy(pattern + PATTERN_PERIOD, pattern, SCA_MOST_BYTES);
    }
    return pattern + offset % PATTERN_PERIOD;
}

static bool is_open(int64_t end) {
    return ends[end] != NULL && ends[end]->open;
}

void sca_survey_channels(void) {
    struct pollfd all[ENDS];
    bool any = false;
    for (int end = 0; end < ENDS; end++) {
        all[end] = (struct pollfd){is_open(end) ? ends[end]->fd : -1, POLLIN | POLLOUT, 0};
        any |= is_open(end);
    }
    if (any) {
        syscall(SYS_ppoll, all, ENDS, &(struct timespec){0}, NULL, 0);
    }
    sca_readiness = 0;
    for (int end = 0; end < ENDS; end++) {
        sca_readiness |= (word)(all[end].revents & 0xff) << 8 * end;
    }
}

/* Through libc, as a program would. Small buffers make writers wait. */
static void open_channel(int64_t channel) {
    int fds[2] = {-1, -1};
    int result = channel < PIPES ? pipe(fds) : socketpair(AF_UNIX, SOCK_STREAM, 0, fds);
    if (result != 0) {
        sca_note(SCA_NOT_CREATED, 0, 0, (struct sca_result){.error = errno});
        sca_end(SCA_STOPPED);
    }
    word place = life_count * 1009;
    for (int side = 0; side < 2; side++) {
        ends[2 * channel + side] = &lives[life_count];
        lives[life_count++] = (struct end){.fd = fds[side],
                                           .open = true,
                                           .next_read = place + side * 499,
                                           .next_write = place + !side * 499};
        if (channel >= PIPES) {
            syscall(SYS_setsockopt, fds[side], SOL_SOCKET, SO_SNDBUF, &(int){SMALL_BUFFER},
                    sizeof(int));
        } else if (side == 0) {
            syscall(SYS_fcntl, fds[side], F_SETPIPE_SZ, SMALL_BUFFER);
        }
    }
}

static void open_once(int64_t channel) {
    if (ends[2 * channel] == NULL) {
        open_channel(channel);
    }
}

void sca_open_channels(const struct sca_request *request) {
    memset(ends, 0, sizeof ends);
    life_count = 0;
    for (word index = 0; index < request->step_count; index++) {
        const struct sca_step *step = &request->steps[index];
        if (step->verb >= SCA_POLL) {
            open_once(step->verb == SCA_REOPEN ? step->argument[0] : step->argument[0] / 2);
        }
        if (step->verb == SCA_POLL_TWO) {
            open_once(step->argument[2] / 2);
        }
    }
    sca_survey_channels();
}

static int close_end(struct end *end) {
    end->open = false;
    int result = sc_close(end->fd);
    end->open = result != 0;
    return result;
}

void sca_close_channels(void) {
    for (int end = 0; end < ENDS; end++) {
        if (is_open(end)) {
            close_end(ends[end]);
        }
    }
}

bool sca_channel_step_applies(const struct sca_step *step) {
    int64_t first = step->argument[0];
    switch (step->verb) {
    case SCA_REOPEN:
        return !is_open(2 * first) && !is_open(2 * first + 1);
    case SCA_POLL_TWO:
        return is_open(first) && is_open(step->argument[2]);
    case SCA_WRITE:
        return is_open(first) && !ends[first]->writing;
    case SCA_CLOSE:
        return is_open(first) && ends[first]->waiters == 0;
    default:
        return is_open(first);
    }
}

/* The entries are on the task's stack, as they are in real programs. The detail is their revents.
 */
static struct sca_result poll_ends(const struct sca_step *step, int count) {
    static const short wishes[] = {POLLIN, POLLOUT, POLLIN | POLLOUT};
    const int64_t *argument = step->argument;
    struct pollfd fds[2] = {{0}};
    struct end *watched[2];
    for (int i = 0; i < count; i++) {
        watched[i] = ends[argument[2 * i]];
        watched[i]->waiters++;
        fds[i] = (struct pollfd){watched[i]->fd, wishes[argument[2 * i + 1]], 0};
    }
    sca_expect_wake(step->task, argument[2 * count]);
    int ready = sc_poll(fds, count, (int)argument[2 * count]);
    for (int i = 0; i < count; i++) {
        watched[i]->waiters--;
    }
    return (struct sca_result){.value = ready,
                               .detail = (uint16_t)fds[0].revents |
                                         (int64_t)(uint16_t)fds[1].revents << 16};
}

/* The detail is the number of leading bytes that are the next ones of the stream. */
static struct sca_result read_end(struct end *end, unsigned char *buffer, int64_t size) {
    end->waiters++;
    struct sca_result result = {.value = sc_read(end->fd, buffer, size)};
    end->waiters--;
    if (result.value > 0 && result.value <= size) {
        const unsigned char *expected = sca_pattern(end->next_read);
        result.detail = memcmp(buffer, expected, result.value) == 0 ? result.value : 0;
        while (result.detail < result.value && buffer[result.detail] == expected[result.detail]) {
            result.detail++;
        }
        end->next_read += result.value;
    }
    return result;
}

static struct sca_result write_end(struct end *end, int64_t size) {
    end->waiters++;
    end->writing = true;
    long written = sc_write(end->fd, sca_pattern(end->next_write), size);
    end->waiters--;
    end->writing = false;
    end->next_write += written > 0 ? written : 0;
    return (struct sca_result){.value = written};
}

struct sca_result sca_channel_step(const struct sca_step *step) {
    const int64_t *argument = step->argument;
    struct sca_result result = {0};
    switch (step->verb) {
    case SCA_POLL:
    case SCA_POLL_TWO:
        result = poll_ends(step, step->verb == SCA_POLL ? 1 : 2);
        break;
    case SCA_READ:
        result = read_end(ends[argument[0]], buffers[step->task], argument[1]);
        break;
    case SCA_WRITE:
        result = write_end(ends[argument[0]], argument[1]);
        break;
    case SCA_HANG_UP:
        syscall(SYS_shutdown, ends[argument[0]]->fd, SHUT_RDWR);
        break;
    case SCA_REOPEN:
        open_channel(argument[0]);
        break;
    default:
        result.value = close_end(ends[argument[0]]);
    }
    result.error = result.value < 0 ? errno : 0;
    sca_survey_channels();
    return result;
}
