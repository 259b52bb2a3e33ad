#ifndef SWCO_RT_TEST_SUPPORT_H
#define SWCO_RT_TEST_SUPPORT_H

#include <errno.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include <swco_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((noreturn)) void check_failed(const char *file, int line, const char *condition);

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
#define CHECK_FAILS(call, error) CHECK((call) == -1 && errno == (error))
#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { FOR_EVER = -1, HOUR_MS = 3600 * 1000 };

/* Runs a test with private stacks, then with every task on one shared stack. */
#define RUN(test) run_on_both_stacks(#test, test)
void run_on_both_stacks(const char *name, void (*test)(void));

/* Spawns a task on the kind of stack under test. */
void start(swco_task_entry entry, const void *arg);

/* A trace of what happened, in order. expect_notes compares and clears it. */
void note(const char *word);
void expect_notes(const char *expected);

int listen_on_loopback(struct sockaddr_in *address);
int connect_to(const struct sockaddr_in *address);
void tcp_pair(int fds[2]);
void unix_pair(int fds[2]);
/* Writes until the socket would block. */
void fill(int fd);
/* QEMU 10.0's getsockopt returns no time-out, so hooks cannot honour one. Reports the skip. */
bool can_test_socket_timeouts(void);

/* From virtual_time.c, in which time passes only while epoll_wait has nothing to report. */
int64_t virtual_ms(void);
void advance_virtual_ms(int64_t ms);
void jump_wall_clock(int64_t seconds);
long epoll_wait_calls(void);

#ifdef __cplusplus
}
#endif

#endif
