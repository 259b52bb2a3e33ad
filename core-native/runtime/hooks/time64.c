/* On a 32-bit CPU, a program built with _TIME_BITS=64 passes wider times to functions of other
 * names, and one process may hold code of both kinds. So the hooks that take a time are compiled
 * again here, where libc's headers give them those names. */
#define WIDE_LIBC_TYPES
#include "next.h"

const char swco_rt_time64_anchor = 0;

#if TWO_TIME_SIZES
// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-suspicious-include)
#define ONLY_TIMED_HOOKS
#define NEXT_clock_nanosleep NEXT___clock_nanosleep_time64
#define NEXT_nanosleep NEXT___nanosleep64
#define NEXT_ppoll NEXT___ppoll64
#define NEXT_recvmmsg NEXT___recvmmsg64
#define NEXT_select NEXT___select64
#define NEXT_sendmmsg NEXT___sendmmsg64
#define __ppoll_chk __ppoll64_chk

#include "batches.c"
#include "fortified.c"
#include "polling.c"
#include "sleeps.c"
// NOLINTEND(bugprone-reserved-identifier,bugprone-suspicious-include)
#endif
