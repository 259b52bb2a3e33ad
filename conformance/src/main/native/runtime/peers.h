/* The far ends of the sockets on which calls are compared. All are this process's own: Unix sockets
 * with names that the kernel chose, and ports of 127.0.0.1 that it holds. */
#ifndef SCA_PEERS_H
#define SCA_PEERS_H

#include "runtime.h"

#include <sys/socket.h>

/* The order is that of Slot.TARGET. A refusing one is bound, and does not listen. */
enum sca_target { SCA_UNIX_LISTENER, SCA_UNIX_REFUSER, SCA_TCP_LISTENER, SCA_TCP_REFUSER };

struct sca_address {
    struct sockaddr_storage name;
    socklen_t size;
};

/* NULL if this machine cannot bind one. */
const struct sca_address *sca_address_of(enum sca_target target);
/* Accepts the connection that has just been made to a listener. Returns -1 if there is none. */
int sca_accept_peer(enum sca_target target);
/* Makes `fd` listen under a name of its own. */
bool sca_listen(int fd, struct sca_address *address);
/* Returns a socket that is connected to a Unix listener. */
int sca_connect_peer(const struct sca_address *address);

/* A TCP handshake takes real time, so virtual time stands still while one is under way on `fd`.
 * -1 ends that. */
void sca_watch_handshake(int fd);
/* Spares a TCP socket the TIME_WAIT state, which would hold its port. */
void sca_skip_time_wait(int fd);
void sca_set_send_buffer(int fd, int bytes);
/* Reads all that has arrived, and folds it into `digest`. */
void sca_drain(int fd, word *digest);
word sca_digest(word digest, const unsigned char *bytes, int64_t count);

#endif
