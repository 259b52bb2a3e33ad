#include "peers.h"

#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TARGETS = 4, BACKLOG = 16 };

static struct {
    bool bound;
    int fd;
    struct sca_address address;
} targets[TARGETS];
static int handshaking = -1;

/* The kernel picks the port, or a name in the abstract namespace. */
static bool bind_anywhere(int fd, int domain, struct sca_address *address) {
    struct sockaddr_in loopback = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr unnamed = {.sa_family = AF_UNIX};
    long failed = domain == AF_INET ? syscall(SYS_bind, fd, &loopback, sizeof loopback)
                                    : syscall(SYS_bind, fd, &unnamed, sizeof(sa_family_t));
    address->size = sizeof address->name;
    return !failed && syscall(SYS_getsockname, fd, &address->name, &address->size) == 0;
}

static int open_socket(int domain) {
    int fd = (int)syscall(SYS_socket, domain, SOCK_STREAM | SOCK_NONBLOCK, 0);
    if (fd < 0) {
        sca_fail("open a socket", errno);
    }
    return fd;
}

bool sca_is_shortage(int error) {
    return error == EMFILE || error == ENFILE || error == ENOMEM || error == ENOBUFS;
}

void sca_require_spare_socket(void) {
    syscall(SYS_close, open_socket(AF_UNIX));
}

const struct sca_address *sca_address_of(enum sca_target target) {
    if (!targets[target].bound) {
        int domain = target >= SCA_TCP_LISTENER ? AF_INET : AF_UNIX;
        int fd = open_socket(domain);
        bool listens = target == SCA_UNIX_LISTENER || target == SCA_TCP_LISTENER;
        if (!bind_anywhere(fd, domain, &targets[target].address) ||
            (listens && syscall(SYS_listen, fd, BACKLOG) != 0)) {
            sca_fail(domain == AF_INET ? "bind a socket on 127.0.0.1" : "bind a Unix socket",
                     errno);
        }
        targets[target].fd = fd;
        targets[target].bound = true;
    }
    return &targets[target].address;
}

static void await_for_real(int fd, short events) {
    syscall(SYS_ppoll, &(struct pollfd){fd, events, 0}, 1, &(struct sca_kernel_time){0, 500000000},
            NULL, 0);
}

int sca_accept_peer(enum sca_target target) {
    if (target == SCA_TCP_LISTENER) {
        await_for_real(targets[target].fd, POLLIN);
    }
    int fd = (int)syscall(SYS_accept4, targets[target].fd, NULL, NULL, SOCK_NONBLOCK);
    if (fd < 0 && sca_is_shortage(errno)) {
        sca_fail("accept a connection", errno);
    }
    return fd;
}

bool sca_listen(int fd, struct sca_address *address) {
    return bind_anywhere(fd, AF_UNIX, address) && syscall(SYS_listen, fd, BACKLOG) == 0;
}

int sca_connect_peer(const struct sca_address *address) {
    int fd = open_socket(AF_UNIX);
    syscall(SYS_connect, fd, &address->name, address->size);
    return fd;
}

void sca_await_handshake(void) {
    if (handshaking >= 0) {
        await_for_real(handshaking, POLLOUT);
    }
}

void sca_watch_handshake(int fd) {
    sca_await_handshake();
    handshaking = fd;
}

void sca_skip_time_wait(int fd) {
    syscall(SYS_setsockopt, fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
            sizeof(struct linger));
}

void sca_set_send_buffer(int fd, int bytes) {
    syscall(SYS_setsockopt, fd, SOL_SOCKET, SO_SNDBUF, &bytes, sizeof bytes);
}

word sca_digest(word digest, const unsigned char *bytes, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        digest = digest * 33 + bytes[i] + 1;
    }
    return digest;
}

void sca_drain(int fd, word *digest) {
    static unsigned char bytes[SCA_MOST_BYTES];
    for (long count; (count = syscall(SYS_read, fd, bytes, sizeof bytes)) > 0;) {
        *digest = sca_digest(*digest, bytes, count);
    }
}
