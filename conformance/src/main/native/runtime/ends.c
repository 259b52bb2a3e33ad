/* Opens the pipes and socket pairs of a script, and knows which of their ends are ready. */
#include "runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PATTERN_PERIOD = 65521, SMALL_BUFFER = 4096 };

struct sca_channel_end *sca_ends[SCA_ENDS];
word sca_readiness;
static struct sca_channel_end records[SCA_ENDS + 2 * SCA_MOST_STEPS];
static size_t record_count;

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

bool sca_is_open(int64_t end) {
    return sca_ends[end] != NULL && sca_ends[end]->open;
}

void sca_update_readiness(void) {
    struct pollfd all[SCA_ENDS];
    bool any = false;
    for (int end = 0; end < SCA_ENDS; end++) {
        all[end] = (struct pollfd){sca_is_open(end) ? sca_ends[end]->fd : -1, POLLIN | POLLOUT, 0};
        any |= sca_is_open(end);
    }
    if (any) {
        syscall(SYS_ppoll, all, SCA_ENDS, &(struct sca_kernel_time){0}, NULL, 0);
    }
    sca_readiness = 0;
    for (int end = 0; end < SCA_ENDS; end++) {
        sca_readiness |= (word)(all[end].revents & 0xff) << 8 * end;
    }
}

/* Through libc, as a program would. Small buffers make writers wait. */
void sca_open_channel(int64_t channel, int number) {
    int fds[2] = {-1, -1};
    sca_occupy_numbers(number);
    int result = channel < SCA_PIPES ? pipe(fds) : socketpair(AF_UNIX, SOCK_STREAM, 0, fds);
    sca_free_numbers();
    if (result != 0) {
        sca_fail(channel < SCA_PIPES ? "open a pipe" : "open a socket pair", errno);
    }
    word place = record_count * 1009;
    for (int side = 0; side < 2; side++) {
        sca_ends[2 * channel + side] = &records[record_count];
        records[record_count++] = (struct sca_channel_end){.fd = fds[side],
                                                           .open = true,
                                                           .next_read = place + side * 499,
                                                           .next_write = place + !side * 499};
        if (channel >= SCA_PIPES) {
            syscall(SYS_setsockopt, fds[side], SOL_SOCKET, SO_SNDBUF, &(int){SMALL_BUFFER},
                    sizeof(int));
        } else if (side == 0) {
            syscall(SYS_fcntl, fds[side], F_SETPIPE_SZ, SMALL_BUFFER);
        }
    }
}

static void open_once(bool *settled, int64_t channel) {
    if (!settled[channel]) {
        settled[channel] = true;
        sca_open_channel(channel, 0);
    }
}

/* Opens those that the steps name, except the ones that a step opens. */
void sca_open_channels(const struct sca_script *script) {
    memset(sca_ends, 0, sizeof sca_ends);
    record_count = 0;
    bool settled[SCA_CHANNELS] = {false};
    const struct sca_step *limit = script->steps + script->step_count;
    for (const struct sca_step *step = script->steps; step < limit; step++) {
        if (step->verb == SCA_OPEN_AT) {
            settled[step->argument[0]] = true;
        }
    }
    for (const struct sca_step *step = script->steps; step < limit; step++) {
        if (step->verb >= SCA_POLL) {
            open_once(settled,
                      step->verb >= SCA_REOPEN ? step->argument[0] : step->argument[0] / 2);
        }
        if (step->verb == SCA_POLL_TWO) {
            open_once(settled, step->argument[2] / 2);
        }
    }
    sca_update_readiness();
}
