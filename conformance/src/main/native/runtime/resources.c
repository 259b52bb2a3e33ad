/* Counts what the process holds, so that the harness can tell whether it grows. */
#include "runtime.h"

#include <malloc.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { NUMBERS_COUNTED = 256 };

int64_t sca_heap_in_use(void) {
#if __GLIBC_PREREQ(2, 33)
    struct mallinfo2 heap = mallinfo2();
#else
    struct mallinfo heap = mallinfo();
#endif
    return (int64_t)heap.uordblks + (int64_t)heap.hblkhd;
}

int sca_descriptors_in_use(void) {
    struct pollfd all[NUMBERS_COUNTED];
    for (int fd = 0; fd < NUMBERS_COUNTED; fd++) {
        all[fd] = (struct pollfd){.fd = fd};
    }
    syscall(SYS_ppoll, all, NUMBERS_COUNTED, &(struct sca_kernel_time){0}, NULL, 0);
    int count = 0;
    for (int fd = 0; fd < NUMBERS_COUNTED; fd++) {
        count += !(all[fd].revents & POLLNVAL);
    }
    return count;
}
