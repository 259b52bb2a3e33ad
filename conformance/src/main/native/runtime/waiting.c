/* Compares the calls that can wait. A wait is ended by the peer or by a time-out. For a hook, a
 * second task plays the peer, late. For the plain call the peer acts first, and a time-out is a
 * moment of non-blocking mode, which gives the same result without the wait. */
#include "calls.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

enum {
    CALLER,
    HELPER,
    LARGE_BUFFER = 4 * SCA_MOST_BYTES,
    SURELY_FITS = 1024,
    WORTH_SPLITTING = 10
};

static const int delays_ms[] = {SCA_DELAY_CHOICES};

/* What the peer does for the call that waits. */
static struct peer_action {
    struct sca_socket *socket; /* NULL between calls */
    enum sca_act act;
    int64_t bytes;
    int delay_ms;
} pending;
static int flags_to_restore;
static word drained;

void sca_peer_sends(struct sca_socket *socket, int64_t bytes) {
    long sent = syscall(SYS_write, socket->peer, sca_pattern(socket->sent_by_peer), (size_t)bytes);
    socket->sent_by_peer += sent > 0 ? sent : 0;
}

void sca_peer_closes(struct sca_socket *socket) {
    if (socket->peer >= 0) {
        syscall(SYS_close, socket->peer);
        socket->peer = -1;
    }
}

static void act(void) {
    struct sca_socket *socket = pending.socket;
    if (pending.act == SCA_SENDS) {
        sca_peer_sends(socket, pending.bytes);
    } else if (pending.act == SCA_CLOSES) {
        sca_peer_closes(socket);
    } else if (pending.act == SCA_DRAINS) {
        sca_set_send_buffer(socket->fd, LARGE_BUFFER);
        sca_drain(socket->peer, &drained);
    } else {
        socket->peer = sca_connect_peer(&socket->address);
    }
}

static void helper_task(void *unused) {
    (void)unused;
    sca_expect_wake(HELPER, pending.delay_ms);
    sc_sleep(pending.delay_ms);
    sca_expect_wake(HELPER, -1);
    sca_work(0);
    if (pending.socket != NULL) {
        act();
    }
}

/* Arranges the end of a call that is going to wait. A negative time-out means none. */
static void arrange(struct sca_pass *pass, enum sca_call call, int timeout_ms,
                    struct peer_action action) {
    pending = action;
    bool times_out = timeout_ms >= 0 && timeout_ms <= action.delay_ms;
    bool hooked = pass->libc->is_hooked[call];
    if (sca_libc(false)->is_hooked[call]) {
        pass->expected_ms = times_out ? timeout_ms : action.delay_ms;
    }
    if (times_out && hooked) {
        sca_expect_wake(CALLER, timeout_ms);
    } else if (times_out) {
        flags_to_restore = (int)syscall(SYS_fcntl, action.socket->fd, F_GETFL);
        syscall(SYS_fcntl, action.socket->fd, F_SETFL, flags_to_restore | O_NONBLOCK);
    } else if (hooked) {
        sca_require_created(sc_spawn(helper_task, NULL) == 0, 0);
    } else {
        act();
    }
}

static void cancel_pending(void) {
    if (flags_to_restore != 0) {
        syscall(SYS_fcntl, pending.socket->fd, F_SETFL, flags_to_restore);
    }
    flags_to_restore = 0;
    pending = (struct peer_action){0};
}

static int revents_now(int fd, short events) {
    struct pollfd query = {fd, events, 0};
    syscall(SYS_ppoll, &query, 1, &(struct sca_kernel_time){0}, NULL, 0);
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
    static const int flag_bits[] = {SCA_RECEIVE_FLAG_CHOICES};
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
                (struct peer_action){socket, argument[4], bytes, delays_ms[argument[5]]});
    }
    *result = sca_result_of(sca_transfer(pass->libc, call, socket->fd, buffer, size, flags));
    result->detail = (int64_t)sca_digest(0, buffer, result->value <= size ? result->value : 0);
    cancel_pending();
    return true;
}

/* Between SURELY_FITS and a few times the buffer, only the kernel knows whether a send waits. */
bool sca_call_send(struct sca_pass *pass, struct sca_socket *socket, const int64_t *argument,
                   struct sca_result *result) {
    static const int sizes[] = {SCA_SEND_SIZE_CHOICES};
    static const int flag_bits[] = {SCA_SEND_FLAG_CHOICES};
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
                (struct peer_action){socket, SCA_DRAINS, 0, delays_ms[argument[4]]});
    }
    void *bytes = (void *)sca_pattern(size);
    *result = sca_result_of(sca_transfer(pass->libc, call, socket->fd, bytes, size, flags));
    cancel_pending();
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
    static const short events[] = {SCA_EVENTS_CHOICES};
    static const int timeouts_ms[] = {SCA_POLL_TIMEOUT_CHOICES};
    struct pollfd query = {socket->fd, events[argument[1]], 0};
    int timeout_ms = timeouts_ms[argument[2]];
    if (timeout_ms != 0 && revents_now(socket->fd, query.events) == 0) {
        if (socket->kind != SCA_UNIX || socket->peer < 0) {
            return false;
        }
        arrange(pass, SCA_LIBC_poll, timeout_ms,
                (struct peer_action){socket, argument[3], 1, delays_ms[argument[4]]});
    }
    bool hooked = pass->libc->is_hooked[SCA_LIBC_poll];
    *result = sca_result_of(pass->libc->poll(&query, 1, hooked ? timeout_ms : 0));
    result->detail = query.revents;
    cancel_pending();
    return true;
}

bool sca_call_accept(struct sca_pass *pass, struct sca_socket *socket, const int64_t *argument,
                     struct sca_result *result) {
    if (socket->kind == SCA_LISTENER && !socket->nonblocking) {
        arrange(pass, SCA_LIBC_accept, timeout_of(socket),
                (struct peer_action){socket, SCA_CONNECTS, 0, delays_ms[argument[1]]});
    }
    struct sockaddr *nobody = NULL;
    int fd = pass->libc->accept(socket->fd, nobody, NULL);
    *result = sca_result_of(fd < 0 ? fd : 0);
    cancel_pending();
    if (fd >= 0) {
        result->detail = !!(pass->libc->fcntl(fd, F_GETFL) & O_NONBLOCK);
        pass->libc->close(fd);
        sca_peer_closes(socket);
    }
    return true;
}

/* POSIX lets select leave its time-out alone. Linux stores what is left of it. */
static bool is_wrong_rest(struct timeval rest, int timeout_ms, int64_t waited) {
    int64_t whole = (int64_t)timeout_ms * SCA_MS;
    if (rest.tv_sec < 0 || rest.tv_sec > timeout_ms / 1000) {
        return true;
    }
    int64_t stored = (int64_t)rest.tv_sec * SCA_SECOND + rest.tv_usec;
    int64_t left = whole > waited ? whole - waited : 0;
    return stored != whole && llabs(stored - left) > SCA_GIVE_UP_AFTER;
}

/* The detail has POLLIN and POLLOUT for the sets that hold the socket, and POLLERR for a wrong
 * time left. */
bool sca_call_select(struct sca_pass *pass, struct sca_socket *socket, const int64_t *argument,
                     struct sca_result *result) {
    static const short choices[] = {SCA_EVENTS_CHOICES};
    static const int timeouts_ms[] = {SCA_SELECT_TIMEOUT_CHOICES};
    if (socket->kind != SCA_UNIX || socket->peer < 0 || socket->fd >= FD_SETSIZE) {
        return false;
    }
    short events = choices[argument[1]];
    int timeout_ms = timeouts_ms[argument[2]];
    if (timeout_ms != 0 && revents_now(socket->fd, events) == 0) {
        arrange(pass, SCA_LIBC_select, timeout_ms,
                (struct peer_action){socket, argument[3], 1, delays_ms[argument[4]]});
    }
    timeout_ms = pass->libc->is_hooked[SCA_LIBC_select] ? timeout_ms : 0;
    struct timeval time = {timeout_ms / 1000, timeout_ms % 1000 * 1000L};
    if (timeout_ms == SCA_AEONS) {
        time = (struct timeval){.tv_sec = (time_t)1 << (8 * sizeof(time_t) - 2)};
    }
    fd_set in, out;
    FD_ZERO(&in);
    FD_SET(socket->fd, &in);
    out = in;
    int64_t began = sca_clock->now;
    *result = sca_result_of(pass->libc->select(socket->fd + 1, events & POLLIN ? &in : NULL,
                                               events & POLLOUT ? &out : NULL, NULL,
                                               timeout_ms == -1 ? NULL : &time));
    result->detail = events & ((FD_ISSET(socket->fd, &in) ? POLLIN : 0) |
                               (FD_ISSET(socket->fd, &out) ? POLLOUT : 0));
    if (timeout_ms >= 0 && is_wrong_rest(time, timeout_ms, sca_clock->now - began)) {
        result->detail |= POLLERR;
    }
    cancel_pending();
    return true;
}

static void bystander_task(void *ran) {
    sc_task_yield();
    *(bool *)ran = true;
}

/* The detail is whether a task that was ready got no turn during the sleep. */
struct sca_result sca_call_nanosleep(struct sca_pass *pass, enum sca_duration duration) {
    static const struct timespec times[] = {[SCA_SHORT] = {0, 500000000},
                                            [SCA_LONG] = {2, 500000000},
                                            [SCA_NEGATIVE_SECONDS] = {-1, 0},
                                            [SCA_TOO_MANY_NANOSECONDS] = {0, 1000000000}};
    static bool bystander_ran;
    const struct timespec *time = &times[duration];
    bool sleeps = duration <= SCA_LONG;
    if (sleeps && sca_libc(false)->is_hooked[SCA_LIBC_nanosleep]) {
        pass->expected_ms = (int64_t)time->tv_sec * 1000 + time->tv_nsec / 1000000;
    }
    if (sleeps && !pass->libc->is_hooked[SCA_LIBC_nanosleep]) {
        return sca_result_of(0);
    }
    bystander_ran = !sleeps;
    if (sleeps) {
        sca_require_created(sc_spawn(bystander_task, &bystander_ran) == 0, 0);
    }
    sca_expect_wake(CALLER, pass->expected_ms);
    struct sca_result result = sca_result_of(pass->libc->nanosleep(time, NULL));
    result.detail = !bystander_ran;
    return result;
}
