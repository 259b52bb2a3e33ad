/* Runs blocking code on two plain threads and then as two hooked tasks of one thread, and requires
 * the same results and errno from both. A call that blocked the thread would hang the second run.
 */
#ifndef SWCO_RT_TEST_PARITY_H
#define SWCO_RT_TEST_PARITY_H

#include "support.h"

/* The subject's and the peer's descriptors. Whoever closes one sets it to -1. */
extern int near;
extern int far;

/* Only the subject records. errno starts as a value that no call sets. */
#define RECORD(call) (errno = EDOM, record(#call, (long)(call)))
void record(const char *call, long result);

/* `open` sets both descriptors; `peer` may be NULL. */
#define COMPARE(open, subject, peer) compare(#subject " over " #open, open, subject, peer)
void compare(const char *name, void (*open)(void), void (*subject)(void), void (*peer)(void));

/* Makes it likely that the other side is waiting by now. No result may depend on that. */
void dawdle(void);
void hang_up(void);
void set_timeout(int fd, int option);

void read_pipe(void);
void write_pipe(void);
void unix_stream(void);
void unix_datagrams(void);
void tcp(void);

#endif
