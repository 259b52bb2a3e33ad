/* Makes the kernel give out high descriptor numbers, as it does to a busy server. */
#include "runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Not the hard limit itself, which can be so large that a table of that size fills the memory. */
enum { WANTED_LIMIT = SCA_HIGHEST_NUMBER + 64 };

static int occupied[SCA_HIGHEST_NUMBER];
static size_t occupied_count;

void sca_raise_descriptor_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < WANTED_LIMIT) {
        limit.rlim_cur = limit.rlim_max < WANTED_LIMIT ? limit.rlim_max : WANTED_LIMIT;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

int64_t sca_descriptor_limit(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur < WANTED_LIMIT ? (int64_t)limit.rlim_cur : WANTED_LIMIT;
}

void sca_occupy_numbers(int number) {
    if (number == 0) {
        return;
    }
    int first = (int)syscall(SYS_eventfd2, 0, 0);
    /* Grows the kernel's table in one go: with threads, each growth waits for all cores. */
    syscall(SYS_close, (int)syscall(SYS_fcntl, first, F_DUPFD, number));
    int fd = first;
    for (; fd >= 0 && fd < number; fd = (int)syscall(SYS_dup, first)) {
        occupied[occupied_count++] = fd;
        sca_show_progress();
    }
    if (fd < 0) {
        sca_fail("open enough descriptors", errno);
    }
    syscall(SYS_close, fd);
}

void sca_free_numbers(void) {
    int saved_errno = errno;
    while (occupied_count > 0) {
        int last = occupied[--occupied_count], first = last;
        while (occupied_count > 0 && occupied[occupied_count - 1] == first - 1) {
            first = occupied[--occupied_count];
        }
        /* QEMU 7.2 would go on treating the last number of a range as an eventfd. */
        syscall(SYS_close, last);
        if (syscall(SYS_close_range, first, last, 0) != 0) {
            for (; first < last; first++) { /* Older kernels and emulators lack the call. */
                syscall(SYS_close, first);
                sca_show_progress();
            }
        }
        sca_show_progress();
    }
    errno = saved_errno;
}
