/* Takes the same steps twice: with libc's own calls, then in a task with the hooks on. */
#ifndef SCA_CALLS_H
#define SCA_CALLS_H

#include "libc.h"
#include "peers.h"

#include <errno.h>

struct sca_socket {
    bool open, nonblocking, has_connected;
    enum sca_socket_kind kind;
    int fd;   /* a number that is not in use, unless it is open */
    int peer; /* -1 if there is none */
    int timeout_ms;
    word sent_by_peer;
    struct sca_address address;
};

struct sca_pass {
    const struct sca_libc *libc;
    bool plain;
    /* How long the current call should wait, by the plain call's rules. */
    int64_t expected_ms;
};

enum { SCA_SMALL_BUFFER = 4096 };

/* waiting.c: the steps that can wait. Each returns false if it does not apply to this socket. */
bool sca_call_receive(struct sca_pass *pass, struct sca_socket *socket, const int64_t *argument,
                      struct sca_result *result);
bool sca_call_send(struct sca_pass *pass, struct sca_socket *socket, const int64_t *argument,
                   struct sca_result *result);
bool sca_call_poll(struct sca_pass *pass, struct sca_socket *socket, const int64_t *argument,
                   struct sca_result *result);
bool sca_call_accept(struct sca_pass *pass, struct sca_socket *socket, const int64_t *argument,
                     struct sca_result *result);
bool sca_call_select(struct sca_pass *pass, struct sca_socket *socket, const int64_t *argument,
                     struct sca_result *result);
struct sca_result sca_call_nanosleep(struct sca_pass *pass, enum sca_duration duration);
void sca_peer_sends(struct sca_socket *socket, int64_t bytes);
void sca_peer_closes(struct sca_socket *socket);

static inline struct sca_result sca_result_of(int64_t value) {
    return (struct sca_result){.value = value, .error = value < 0 ? errno : 0};
}

#endif
