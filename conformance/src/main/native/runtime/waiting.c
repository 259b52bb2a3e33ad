/* Compares the calls that can wait. A wait is ended by the peer or by a time-out. For a hook, a
 * second task plays the peer, late. For the plain call the peer acts first, and a time-out is a
 * moment of non-blocking mode, which gives the same result without the wait. */
#include "calls.h"

#include <sys/ioctl.h>
#include <sys/syscall.h>

/* The order of the first two is that of Slot.ACT. */
enum act { SENDS, CLOSES, DRAINS, CONNECTS };
enum {
    CALLER,
    HELPER,
    LARGE_BUFFER = 4 * SCA_MOST_BYTES,
    SURELY_FITS = 1024,
    WORTH_SPLITTING = 10
};

static const int delays_ms[] = {5, 3000};                                /* Slot.DELAY */
static const int flag_bits[] = {0, MSG_DONTWAIT, MSG_PEEK, MSG_WAITALL}; /* Slot.RECEIVE_FLAG */

/* What the peer does for the call that waits. */
static struct plan {
    struct sca_socket *socket; /* NULL between calls */
    enum act act;
    int64_t bytes;
    int delay_ms;
} rescue;
static int flags_to_restore;
static word drained;

void sca_peer_sends(struct sca_socket *socket, int64_t bytes) {
    long sent = syscall(SYS_write, socket->peer, sca_pattern(socket->sent_by_peer), bytes);
    socket->sent_by_peer += sent > 0 ? sent : 0;
}

void sca_peer_closes(struct sca_socket *socket) {
    if (socket->peer >= 0) {
        syscall(SYS_close, socket->peer);
        socket->peer = -1;
    }
}

static void act(void) {
    struct sca_socket *socket = rescue.socket;
    if (rescue.act == SENDS) {
        sca_peer_sends(socket, rescue.bytes);
    } else if (rescue.act == CLOSES) {
        sca_peer_closes(socket);
    } else if (rescue.act == DRAINS) {
        sca_set_send_buffer(socket->fd, LARGE_BUFFER);
        sca_drain(socket->peer, &drained);
    } else {
        socket->peer = sca_connect_peer(&socket->address);
    }
}

static void helper_task(void *unused) {
    (void)unused;
    sca_expect_wake(HELPER, rescue.delay_ms);
    sc_sleep(rescue.delay_ms);
    sca_expect_wake(HELPER, -1);
    sca_work(0);
    if (rescue.socket != NULL) {
        act();
    }
}

/* Arranges the end of a call that is going to wait. A negative time-out means none. */
static void arrange(struct sca_pass *pass, enum sca_call call, int timeout_ms, struct plan plan) {
    rescue = plan;
    bool times_out = timeout_ms >= 0 && timeout_ms <= plan.delay_ms;
    bool hooked = pass->libc->is_hooked[call];
    if (sca_libc(false)->is_hooked[call]) {
        pass->expected_ms = times_out ? timeout_ms : plan.delay_ms;
    }
    if (times_out && hooked) {
        sca_expect_wake(CALLER, timeout_ms);
    } else if (times_out) {
        flags_to_restore = (int)syscall(SYS_fcntl, plan.socket->fd, F_GETFL);
        syscall(SYS_fcntl, plan.socket->fd, F_SETFL, flags_to_restore | O_NONBLOCK);
    } else if (hooked) {
        sca_require(sc_spawn(helper_task, NULL) == 0, 0);
    } else {
        act();
    }
}

static void stand_down(void) {
    if (flags_to_restore != 0) {
        syscall(SYS_fcntl, rescue.socket->fd, F_SETFL, flags_to_restore);
    }
    flags_to_restore = 0;
    rescue = (struct plan){0};
}

static int revents_now(int fd, short events) {
    struct pollfd query = {fd, events, 0};
    syscall(SYS_ppoll, &query, 1, &(struct timespec){0}, NULL, 0);
    return query.revents;
}

static int timeout_of(const struct sca_socket *socket) {
    return socket->timeout_ms != 0 ? socket->timeout_ms : -1;
}

static bool can_wait(const struct sca_socket *socket, int flags) {
    return socket->kind == SCA_UNIX && socket->peer >= 0 && !socket->nonblocking &&
           !(flags & MSG_DONTWAIT);
}

static bool carries_data(const struct sca_socket *socket) {
    return socket->kind == SCA_UNIX || (socket->kind == SCA_TCP && socket->peer < 0);
}

/* The detail of a transfer is a digest of the bytes that arrived. */
bool sca_call_receive(struct sca_pass *pass, struct sca_socket *socket, const int64_t *argument,
                      struct sca_result *result) {
    static unsigned char buffer[SCA_MOST_BYTES];
    enum sca_call call = SCA_LIBC_read + argument[0];
    int64_t size = argument[2];
    int flags = sca_takes_flags(call) ? flag_bits[argument[3]] : 0;
    if (!carries_data(socket)) {
        return false;
    }
    if ((flags & MSG_WAITALL) && size >= WORTH_SPLITTING && socket->kind == SCA_UNIX) {
        sca_peer_sends(socket, 1); /* so that the bytes arrive in parts */
    }
    int queued = 0;
    syscall(SYS_ioctl, socket->fd, FIONREAD, &queued);
    if (can_wait(socket, flags) && queued < (flags & MSG_WAITALL ? size : 1)) {
        int64_t bytes = flags & MSG_WAITALL ? size : (size + 1) / 2;
        arrange(pass, call, timeout_of(socket),
                (struct plan){socket, argument[4], bytes, delays_ms[argument[5]]});
    }
    *result = sca_result_of(sca_transfer(pass->libc, call, socket->fd, buffer, size, flags));
    result->detail = (int64_t)sca_digest(0, buffer, result->value <= size ? result->value : 0);
    stand_down();
    return true;
}

/* Between SURELY_FITS and a few times the buffer, only the kernel knows whether a send waits. */
bool sca_call_send(struct sca_pass *pass, struct sca_socket *socket, const int64_t *argument,
                   struct sca_result *result) {
    static const int sizes[] = {1, SURELY_FITS, 4 * SCA_SMALL_BUFFER}; /* Slot.SEND_SIZE */
    enum sca_call call = SCA_LIBC_write + argument[0];
    int size = sizes[argument[2]];
    int flags = sca_takes_flags(call) ? flag_bits[argument[3]] : 0;
    if (!carries_data(socket)) {
        return false;
    }
    drained = 0;
    bool waits = can_wait(socket, flags) && size > SURELY_FITS;
    if (waits) {
        arrange(pass, call, timeout_of(socket),
                (struct plan){socket, DRAINS, 0, delays_ms[argument[4]]});
    }
    void *bytes = (void *)sca_pattern(size);
    *result = sca_result_of(sca_transfer(pass->libc, call, socket->fd, bytes, size, flags));
    stand_down();
    sca_drain(socket->peer, &drained);
    result->detail = (int64_t)drained;
    if (waits) {
        sca_set_send_buffer(socket->fd, SCA_SMALL_BUFFER);
    }
    return true;
}

/* The detail is revents. */
bool sca_call_poll(struct sca_pass *pass, struct sca_socket *socket, const int64_t *argument,
                   struct sca_result *result) {
    static const short wishes[] = {POLLIN, POLLOUT, POLLIN | POLLOUT}; /* Slot.EVENTS */
    static const int timeouts_ms[] = {0, 500, -1};                     /* Slot.POLL_TIMEOUT */
    struct pollfd query = {socket->fd, wishes[argument[1]], 0};
    int timeout_ms = timeouts_ms[argument[2]];
    if (timeout_ms != 0 && revents_now(socket->fd, query.events) == 0) {
        if (socket->kind != SCA_UNIX || socket->peer < 0) {
            return false;
        }
        arrange(pass, SCA_LIBC_poll, timeout_ms,
                (struct plan){socket, argument[3], 1, delays_ms[argument[4]]});
    }
    bool hooked = pass->libc->is_hooked[SCA_LIBC_poll];
    *result = sca_result_of(pass->libc->poll(&query, 1, hooked ? timeout_ms : 0));
    result->detail = query.revents;
    stand_down();
    return true;
}

bool sca_call_accept(struct sca_pass *pass, struct sca_socket *socket, const int64_t *argument,
                     struct sca_result *result) {
    if (socket->kind == SCA_LISTENING && !socket->nonblocking) {
        arrange(pass, SCA_LIBC_accept, timeout_of(socket),
                (struct plan){socket, CONNECTS, 0, delays_ms[argument[1]]});
    }
    struct sockaddr *nobody = NULL;
    int fd = pass->libc->accept(socket->fd, nobody, NULL);
    *result = sca_result_of(fd < 0 ? fd : 0);
    stand_down();
    if (fd >= 0) {
        result->detail = !!(pass->libc->fcntl(fd, F_GETFL) & O_NONBLOCK);
        pass->libc->close(fd);
        sca_peer_closes(socket);
    }
    return true;
}
