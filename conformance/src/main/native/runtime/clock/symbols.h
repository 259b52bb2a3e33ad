/* Where time_t is wider than long, libc's headers give some functions other symbols. */
#ifndef SCA_SYMBOLS_H
#define SCA_SYMBOLS_H

#include <string.h>
#include <time.h>

/* The symbol that a call of this function refers to in the including file, for dlsym. */
static inline const char *sca_symbol_of(const char *function) {
    static const char *const renamed[][2] = {
        {"clock_gettime", "__clock_gettime64"},
        {"clock_nanosleep", "__clock_nanosleep_time64"},
        {"fcntl", "__fcntl_time64"},
        {"nanosleep", "__nanosleep64"},
        {"ppoll", "__ppoll64"},
        {"pselect", "__pselect64"},
        {"recvmsg", "__recvmsg64"},
        {"select", "__select64"},
        {"sendmsg", "__sendmsg64"},
        {"setsockopt", "__setsockopt64"},
        {"timerfd_settime", "__timerfd_settime64"},
    };
    for (size_t i = 0; i < sizeof renamed / sizeof *renamed; i++) {
        if (sizeof(time_t) > sizeof(long) && strcmp(function, renamed[i][0]) == 0) {
            return renamed[i][1];
        }
    }
    return function;
}

#endif
