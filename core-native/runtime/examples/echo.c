/* An echo server on loopback and one client of it, in ordinary blocking calls on one thread. */
#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include <swco_hooks.h>
#include <swco_runtime.h>

static int listener;
static struct sockaddr_in address = {.sin_family = AF_INET};
static int exit_status = 1;

static void *echo(void *arg) {
    swco_hooks_enable(true);
    int fd = (int)(intptr_t)arg;
    char buffer[1024];
    ssize_t size = 0;
    do {
        size = read(fd, buffer, sizeof buffer);
    } while (size > 0 && send(fd, buffer, size, MSG_NOSIGNAL) == size);
    close(fd);
    return NULL;
}

static void *serve(void *unused) {
    swco_hooks_enable(true);
    for (;;) {
        intptr_t fd = accept(listener, NULL, NULL);
        if (fd < 0 && errno == EBADF) {
            return unused;
        }
        if (fd < 0) {
            swco_sleep(10); /* Out of descriptors, most likely: let some connections end. */
        } else if (swco_spawn(NULL, echo, (void *)fd, 0) != 0) {
            close((int)fd);
        }
    }
}

static void *ask(void *unused) {
    swco_hooks_enable(true);
    char reply[6] = "";
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
        write(fd, "hello", 5) == 5 && recv(fd, reply, 5, MSG_WAITALL) == 5) {
        printf("the server said %s\n", reply);
        exit_status = 0;
    }
    close(fd);
    close(listener); /* Ends the server's accept. */
    return unused;
}

int main(void) {
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, size) ||
        listen(listener, SOMAXCONN) || getsockname(listener, (struct sockaddr *)&address, &size) ||
        swco_spawn(NULL, serve, NULL, 0) || swco_spawn(NULL, ask, NULL, 0) || swco_run()) {
        perror("echo");
        return 1;
    }
    return exit_status;
}
