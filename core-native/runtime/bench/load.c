#include "echo.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MESSAGE_WORDS = 8, EPOLL_BATCH = 1024 };

struct connection {
    int fd;
    size_t received;
    double sent_at;
    uint64_t message[MESSAGE_WORDS];
};

struct client {
    struct board *board;
    int epoll_fd;
    uint64_t random;
    unsigned long latencies[BUCKETS];
};

/* No two messages are alike, so a stale or misdirected echo shows. */
static void send_message(struct client *client, struct connection *connection) {
    for (int i = 0; i < MESSAGE_WORDS; i++) {
        client->random = client->random * UINT64_C(6364136223846793005) + 1;
        connection->message[i] = client->random;
    }
    connection->received = 0;
    connection->sent_at = seconds_now();
    require(send(connection->fd, connection->message, sizeof connection->message, MSG_NOSIGNAL) ==
                sizeof connection->message,
            "send");
}

/* True once the whole message is back. */
static bool receive_echo(struct connection *connection) {
    char echo[sizeof connection->message + 1];
    errno = 0;
    ssize_t size = recv(connection->fd, echo, sizeof echo, 0);
    require(size > 0, "a connection was lost");
    require(connection->received + size <= sizeof connection->message &&
                memcmp(echo, (char *)connection->message + connection->received, size) == 0,
            "an echo differs from its message");
    connection->received += size;
    return connection->received == sizeof connection->message;
}

/* Returns when every connection has had its last echo. */
static void exchange(struct client *client, struct connection *connections, int count) {
    static struct epoll_event events[EPOLL_BATCH];
    for (int i = 0; i < count; i++) {
        send_message(client, &connections[i]);
    }
    for (int in_flight = count; in_flight > 0;) {
        int ready = epoll_wait(client->epoll_fd, events, EPOLL_BATCH, -1);
        for (int i = 0; i < ready; i++) {
            struct connection *connection = events[i].data.ptr;
            if (!receive_echo(connection)) {
                continue;
            }
            enum phase phase = client->board->phase;
            if (phase == MEASURING) {
                double latency = seconds_now() - connection->sent_at;
                client->latencies[bucket_of((uint64_t)(latency * 1e6))]++;
            }
            if (phase == WARMING_UP || phase == MEASURING) {
                send_message(client, connection);
            } else {
                in_flight--;
            }
        }
    }
}

static void open_connection(struct client *client, struct connection *connection,
                            const struct sockaddr_in *server) {
    /* Closing with a reset leaves no port in TIME_WAIT for the next run to avoid. */
    const struct linger reset = {.l_onoff = 1};
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = connection};
    connection->fd = socket(AF_INET, SOCK_STREAM, 0);
    require(connection->fd >= 0, "socket");
    require(setsockopt(connection->fd, SOL_SOCKET, SO_LINGER, &reset, sizeof reset) == 0, "linger");
    require(connect(connection->fd, (const struct sockaddr *)server, sizeof *server) == 0,
            "connect");
    require(epoll_ctl(client->epoll_fd, EPOLL_CTL_ADD, connection->fd, &event) == 0, "epoll_ctl");
}

void make_load(struct board *board, const struct sockaddr_in *server, int count) {
    struct client client = {.board = board, .epoll_fd = epoll_create1(0), .random = getpid()};
    struct connection *connections = calloc(count, sizeof *connections);
    require(connections != NULL, "calloc");
    for (int i = 0; i < count; i++) {
        open_connection(&client, &connections[i], server);
    }
    exchange(&client, connections, count);
    board->connected_clients++;
    while (board->phase == CONNECTING) {
        usleep(10000);
    }
    exchange(&client, connections, count);
    for (int i = 0; i < BUCKETS; i++) {
        board->latencies[i] += client.latencies[i];
    }
    free(connections);
}
