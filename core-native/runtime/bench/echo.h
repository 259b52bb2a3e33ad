/* The echo benchmark: pairs of processes on loopback, one serving and one making load. */
#ifndef SWCO_BENCH_ECHO_H
#define SWCO_BENCH_ECHO_H

#include <netinet/in.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum phase { CONNECTING, WARMING_UP, MEASURING, FINISHING };

/* Latencies in microseconds, in 16 buckets for each power of two. */
enum { BUCKET_BITS = 4, BUCKETS = 64 << BUCKET_BITS };

/* In memory that all the processes share. */
struct board {
    _Atomic enum phase phase;
    atomic_int connected_clients;
    atomic_ulong latencies[BUCKETS];
};

static inline unsigned bucket_of(uint64_t microseconds) {
    int shift = 63 - __builtin_clzll(microseconds | 1U << BUCKET_BITS) - BUCKET_BITS;
    return (shift << BUCKET_BITS) + (unsigned)(microseconds >> shift);
}

_Noreturn void give_up(const char *what);

static inline void require(bool succeeded, const char *what) {
    if (!succeeded) {
        give_up(what);
    }
}

double seconds_now(void);

/* The servers run until they are killed. */
void serve_with_epoll(int listener);
void serve_with_threads(int listener);
void serve_with_private_stacks(int listener);
void serve_with_shared_stacks(int listener);

/* Keeps one message in flight on each connection, and compares every byte that comes back. */
void make_load(struct board *board, const struct sockaddr_in *server, int count);

#endif
