/* The far ends of the sockets on which calls are compared. All are this process's own: Unix sockets
 * with names that the kernel chose, and ports of 127.0.0.1 that it holds. */
#ifndef SCA_PEERS_H
#define SCA_PEERS_H

#include "runtime.h"

#include <sys/socket.h>

struct sca_address {
    struct sockaddr_storage name;
    socklen_t size;
};

/* Whether this errno says that the system is out of descriptors or memory. */
bool sca_is_shortage(int error);
/* Ends the run with an error if the system has no socket to give. */
void sca_require_spare_socket(void);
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
void sca_await_handshake(void);
/* Spares a TCP socket the TIME_WAIT state, which would hold its port. */
void sca_skip_time_wait(int fd);
void sca_set_send_buffer(int fd, int bytes);
/* Reads all that has arrived, and folds it into `digest`. */
void sca_drain(int fd, word *digest);
word sca_digest(word digest, const unsigned char *bytes, int64_t count);

#endif
