#include "calls.h"

#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

enum { UNUSED_NUMBER = 900 };

static struct sca_socket sockets[SCA_SOCKETS];
static const struct sca_socket no_socket = {.fd = UNUSED_NUMBER, .peer = -1};
static bool finished;

static struct sca_result close_socket(const struct sca_pass *pass, struct sca_socket *socket) {
    struct sca_result result = sca_result_of(pass->libc->close(socket->fd));
    sca_peer_closes(socket);
    *socket = no_socket;
    return result;
}

/* In the plain pass the subject has no part in the failure. */
static struct sca_result setup_failed(const struct sca_pass *pass, const char *action) {
    if (pass->plain) {
        sca_fail(action, errno);
    }
    return sca_result_of(-1);
}

/* Descriptor numbers may differ between the passes, so success is 0. */
static struct sca_result open_socket(const struct sca_pass *pass, struct sca_socket *socket,
                                     enum sca_socket_kind kind, int number) {
    if (socket->open) {
        close_socket(pass, socket);
    }
    sca_occupy_numbers(pass->plain ? 0 : number);
    int fd = pass->libc->socket(kind == SCA_TCP ? AF_INET : AF_UNIX, SOCK_STREAM, 0);
    sca_free_numbers();
    if (fd < 0) {
        return setup_failed(pass, "open a socket");
    }
    *socket = (struct sca_socket){.open = true, .kind = kind, .fd = fd, .peer = -1};
    if (kind == SCA_TCP) {
        sca_skip_time_wait(fd);
    } else if (kind == SCA_UNIX) {
        sca_set_send_buffer(fd, SCA_SMALL_BUFFER);
    } else if (!sca_listen(fd, &socket->address)) {
        return setup_failed(pass, "listen on a Unix socket");
    }
    return sca_result_of(0);
}

static bool connect_socket(const struct sca_pass *pass, struct sca_socket *socket,
                           enum sca_target target, struct sca_result *result) {
    const struct sca_address *address = sca_address_of(target);
    bool tcp = socket->kind == SCA_TCP;
    if ((socket->open && tcp != (target >= SCA_TCP_LISTENER)) || (tcp && socket->has_connected)) {
        return false;
    }
    sca_watch_handshake(tcp ? socket->fd : -1);
    *result = sca_result_of(
        pass->libc->connect(socket->fd, (const struct sockaddr *)&address->name, address->size));
    sca_watch_handshake(-1);
    socket->has_connected = socket->open;
    bool under_way = result->value == 0 || result->error == EINPROGRESS;
    if (target == SCA_UNIX_LISTENER || (target == SCA_TCP_LISTENER && under_way)) {
        int peer = sca_accept_peer(target);
        socket->peer = peer >= 0 ? peer : socket->peer;
    }
    return true;
}

/* The detail is whether F_GETFL showed O_NONBLOCK before and after. */
static struct sca_result set_mode(const struct sca_pass *pass, struct sca_socket *socket,
                                  bool nonblocking) {
    int before = pass->libc->fcntl(socket->fd, F_GETFL);
    int flags = nonblocking ? before | O_NONBLOCK : before & ~O_NONBLOCK;
    struct sca_result result = sca_result_of(pass->libc->fcntl(socket->fd, F_SETFL, flags));
    if (socket->open) {
        int after = pass->libc->fcntl(socket->fd, F_GETFL);
        result.detail = (before & O_NONBLOCK ? 1 : 0) | (after & O_NONBLOCK ? 2 : 0);
        socket->nonblocking = nonblocking;
    }
    return result;
}

static struct timeval timeval_of(int ms) {
    return (struct timeval){ms / 1000, ms % 1000 * 1000L};
}

static struct sca_result set_timeouts(const struct sca_pass *pass, struct sca_socket *socket,
                                      int64_t choice) {
    static const int timeouts_ms[] = {SCA_SOCKET_TIMEOUT_CHOICES};
    int ms = timeouts_ms[choice];
    struct timeval time = timeval_of(ms);
    socket->timeout_ms = socket->open ? ms : 0;
    pass->libc->setsockopt(socket->fd, SOL_SOCKET, SO_RCVTIMEO, &time, sizeof time);
    return sca_result_of(
        pass->libc->setsockopt(socket->fd, SOL_SOCKET, SO_SNDTIMEO, &time, sizeof time));
}

/* QEMU 10.0 answers a hook that asks for a time-out with no bytes at all, so this fills them in.
 * It does not know the options of a 64-bit time_t on a 32-bit target either.
 * Weak, because the subject may hook this call too. */
__attribute__((weak)) int getsockopt(int fd, int level, int option, void *value, socklen_t *size) {
    bool asks_timeout = level == SOL_SOCKET && (option == SO_RCVTIMEO || option == SO_SNDTIMEO) &&
                        size != NULL && *size >= sizeof(struct timeval);
    int result = (int)syscall(SYS_getsockopt, fd, level, option, value, size);
    if (asks_timeout && (result == 0 ? *size == 0 : errno == ENOPROTOOPT)) {
        struct timeval time = {0};
        for (size_t i = 0; i < SCA_SOCKETS; i++) {
            if (sockets[i].open && sockets[i].fd == fd) {
                time = timeval_of(sockets[i].timeout_ms);
            }
        }
        memcpy(value, &time, sizeof time);
        *size = sizeof time;
        return 0;
    }
    return result;
}

/* The copy takes the place of the original, which is closed. */
static struct sca_result duplicate(const struct sca_pass *pass, struct sca_socket *socket) {
    int copy = pass->libc->dup(socket->fd);
    if (copy < 0) {
        return sca_result_of(copy);
    }
    int original = socket->fd;
    socket->fd = copy;
    return sca_result_of(pass->libc->close(original));
}

static bool take(struct sca_pass *pass, const struct sca_step *step, struct sca_result *result) {
    const int64_t *argument = step->argument;
    if (step->verb == SCA_CALL_SLEEP) {
        pass->expected_ms = argument[0];
        sca_expect_wake(0, argument[0]);
        *result = sca_result_of(pass->plain ? 0 : pass->libc->usleep(argument[0] * SCA_MS));
        return true;
    }
    if (step->verb == SCA_CALL_NANOSLEEP) {
        *result = sca_call_nanosleep(pass, argument[0]);
        return true;
    }
    /* These two name their function first. */
    bool transfers = step->verb == SCA_CALL_RECEIVE || step->verb == SCA_CALL_SEND;
    struct sca_socket *socket = &sockets[argument[transfers]];
    switch (step->verb) {
    case SCA_CALL_SOCKET:
        *result = open_socket(pass, socket, argument[1], 0);
        return true;
    case SCA_CALL_SOCKET_AT:
        *result = open_socket(pass, socket, argument[1], (int)argument[2]);
        return true;
    case SCA_CALL_CONNECT:
        return connect_socket(pass, socket, argument[1], result);
    case SCA_CALL_RECEIVE:
        return sca_call_receive(pass, socket, argument, result);
    case SCA_CALL_SEND:
        return sca_call_send(pass, socket, argument, result);
    case SCA_CALL_POLL:
        return sca_call_poll(pass, socket, argument, result);
    case SCA_CALL_ACCEPT:
        return sca_call_accept(pass, socket, argument, result);
    case SCA_CALL_SELECT:
        return sca_call_select(pass, socket, argument, result);
    case SCA_CALL_SET_MODE:
        *result = set_mode(pass, socket, argument[1] == SCA_NON_BLOCKING);
        return true;
    case SCA_CALL_SET_TIMEOUT:
        *result = set_timeouts(pass, socket, argument[1]);
        return true;
    case SCA_CALL_DUP:
        *result = duplicate(pass, socket);
        return true;
    case SCA_CALL_CLOSE:
        *result = close_socket(pass, socket);
        return true;
    default:
        break;
    }
    /* What crosses TCP arrives in real time, so only Unix peers act. */
    if (socket->kind == SCA_UNIX && step->verb == SCA_PEER_SENDS) {
        sca_peer_sends(socket, argument[1]);
    } else if (socket->kind == SCA_UNIX) {
        sca_peer_closes(socket);
    }
    return true;
}

static void take_all(const struct sca_script *script, bool plain) {
    for (size_t i = 0; i < SCA_SOCKETS; i++) {
        sockets[i] = no_socket;
    }
    struct sca_pass pass = {.libc = sca_libc(plain), .plain = plain};
    for (word index = 0; index < script->step_count; index++) {
        struct sca_result result = {0};
        pass.expected_ms = 0;
        if (!plain) {
            sca_note(SCA_CALLED, 0, index, result);
        }
        if (take(&pass, &script->steps[index], &result)) {
            if (sca_is_shortage(result.error)) {
                sca_require_spare_socket(); /* If there is one, a hook made the error up. */
            }
            sca_note(plain ? SCA_PLAIN_RETURNED : SCA_RETURNED, 0, index, result);
        }
        if (plain && pass.expected_ms != 0) {
            sca_note(SCA_PLAIN_WAITS, 0, index, (struct sca_result){.value = pass.expected_ms});
        }
        sca_expect_wake(0, -1);
    }
    for (size_t i = 0; i < SCA_SOCKETS; i++) {
        if (sockets[i].open) {
            close_socket(&pass, &sockets[i]);
        }
    }
}

static void hooked_task(void *script) {
    sc_enable_hooks();
    take_all(script, false);
    finished = true;
    sca_note(SCA_FINISHED, 0, 0, (struct sca_result){0});
}

void sca_compare_calls(const struct sca_script *script) {
    finished = false;
    take_all(script, true);
    sca_require_created(sc_spawn(hooked_task, (void *)script) == 0, script->step_count);
    sc_run();
    sca_note(SCA_RUN_RETURNED, 0, 0, (struct sca_result){0});
    if (!finished) {
        sca_end(SCA_STOPPED);
    }
}
