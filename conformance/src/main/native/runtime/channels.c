/* The steps on pipes and socket pairs. */
#include "runtime.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static unsigned char buffers[SCA_TASKS][SCA_MOST_BYTES];

static int close_end(struct sca_channel_end *end) {
    end->open = false;
    int result = sc_close(end->fd);
    end->open = result != 0;
    return result;
}

void sca_close_channels(void) {
    for (int end = 0; end < SCA_ENDS; end++) {
        if (sca_is_open(end)) {
            close_end(sca_ends[end]);
        }
    }
}

bool sca_channel_step_applies(const struct sca_step *step) {
    int64_t first = step->argument[0];
    switch (step->verb) {
    case SCA_POLL_FILLERS:
        return true;
    case SCA_REOPEN:
    case SCA_OPEN_AT:
        return !sca_is_open(2 * first) && !sca_is_open(2 * first + 1);
    case SCA_POLL_TWO:
        return sca_is_open(first) && sca_is_open(step->argument[2]);
    case SCA_WRITE:
        return sca_is_open(first) && !sca_ends[first]->writing;
    case SCA_CLOSE:
        return sca_is_open(first) && sca_ends[first]->waiters == 0;
    default:
        return sca_is_open(first);
    }
}

/* The detail is the number of leading bytes that are the next ones of the stream. */
static struct sca_result read_end(struct sca_channel_end *end, unsigned char *buffer,
                                  int64_t size) {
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

static struct sca_result write_end(struct sca_channel_end *end, int64_t size) {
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
    case SCA_POLL_FILLERS:
    case SCA_POLL:
    case SCA_POLL_TWO:
    case SCA_POLL_MANY:
        result = sca_poll_step(step);
        errno = result.error;
        break;
    case SCA_READ:
        result = read_end(sca_ends[argument[0]], buffers[step->task], argument[1]);
        break;
    case SCA_WRITE:
        result = write_end(sca_ends[argument[0]], argument[1]);
        break;
    case SCA_VFORK_CLOSE:
        sca_close_in_vfork_child(sca_ends[argument[0]]->fd);
        break;
    case SCA_HANG_UP:
        syscall(SYS_shutdown, sca_ends[argument[0]]->fd, SHUT_RDWR);
        break;
    case SCA_REOPEN:
        sca_open_channel(argument[0], 0);
        break;
    case SCA_OPEN_AT:
        sca_open_channel(argument[0], (int)argument[1]);
        break;
    default:
        result.value = close_end(sca_ends[argument[0]]);
    }
    result.error = result.value < 0 ? errno : 0;
    sca_update_readiness();
    return result;
}
