/* Runs one process after another for the harness, over the streams of a single `docker exec`.
 * An exec is slow to start, and the Java client can neither close its input nor kill it.
 *
 * A frame is a type byte, a big-endian 32-bit length and that many bytes; Relay.java is the other
 * end. When standard input ends, so do the relay and its process. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { START = 'S', INPUT = 'I', END_INPUT = 'C', KILL = 'K' }; /* from the harness */
enum { OUTPUT = 'O', ERRORS = 'E', EXITED = 'X' };              /* to the harness */
enum { HEADER_BYTES = 5, CHUNK_BYTES = 65536, CANNOT_RUN = 127, SIGNALLED = 128 };

static struct {
    pid_t pid; /* 0 between processes */
    int input, output, errors;
    bool input_ended;
} child = {0, -1, -1, -1, false};

/* Input that the child has yet to take. It is queued, so that it never holds up a KILL. */
static struct {
    char *bytes;
    size_t taken, size;
} backlog;

static _Noreturn void quit(void) {
    if (child.pid) {
        kill(-child.pid, SIGKILL);
    }
    _exit(0);
}

static void need(bool succeeded) {
    if (!succeeded) {
        perror("relay");
        quit();
    }
}

static void shut(int *descriptor) {
    if (*descriptor >= 0) {
        close(*descriptor);
    }
    *descriptor = -1;
}

static void receive(void *into, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = read(STDIN_FILENO, (char *)into + done, size - done);
        if (count <= 0) {
            quit();
        }
        done += (size_t)count;
    }
}

/* `frame` has room for the header, and then holds `size` bytes. */
static void send_frame(char type, char *frame, size_t size) {
    uint32_t length = htonl((uint32_t)size);
    frame[0] = type;
    memcpy(frame + 1, &length, sizeof length);
    need(fwrite(frame, HEADER_BYTES + size, 1, stdout) == 1);
}

static _Noreturn void become(const char *script, int input, int output, int errors) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    execl("/bin/sh", "sh", "-c", script, (char *)NULL);
    perror("sh");
    _exit(CANNOT_RUN);
}

static void start(size_t size) {
    char *script = calloc(size + 1, 1);
    need(script != NULL);
    receive(script, size);
    int input[2], output[2], errors[2];
    need(!pipe2(input, O_CLOEXEC) && !pipe2(output, O_CLOEXEC) && !pipe2(errors, O_CLOEXEC));
    pid_t pid = fork();
    need(pid >= 0);
    if (pid == 0) {
        become(script, input[0], output[1], errors[1]);
    }
    setpgid(pid, pid); /* on both sides, so that a KILL cannot come first */
    free(script);
    close(input[0]);
    close(output[1]);
    close(errors[1]);
    child.pid = pid;
    child.input = input[1];
    child.output = output[0];
    child.errors = errors[0];
    child.input_ended = false;
    fcntl(child.input, F_SETFL, O_NONBLOCK);
    fcntl(child.output, F_SETFL, O_NONBLOCK);
    fcntl(child.errors, F_SETFL, O_NONBLOCK);
}

static void obey(void) {
    char header[HEADER_BYTES];
    uint32_t length;
    receive(header, sizeof header);
    memcpy(&length, header + 1, sizeof length);
    size_t size = ntohl(length);
    if (header[0] == START) {
        start(size);
    } else if (header[0] == INPUT) {
        char *grown = realloc(backlog.bytes, backlog.size + size + 1);
        need(grown != NULL);
        backlog.bytes = grown;
        receive(backlog.bytes + backlog.size, size);
        backlog.size += size;
    } else if (header[0] == END_INPUT) {
        child.input_ended = true;
    } else if (header[0] == KILL && child.pid) {
        kill(-child.pid, SIGKILL);
    }
}

static void feed(void) {
    if (backlog.size && child.input >= 0) {
        size_t left = backlog.size - backlog.taken;
        ssize_t count = write(child.input, backlog.bytes + backlog.taken, left);
        if (count >= 0) {
            backlog.taken += (size_t)count;
        } else if (errno != EAGAIN) {
            shut(&child.input);
        }
    }
    if (backlog.taken == backlog.size || child.input < 0) {
        backlog.taken = backlog.size = 0;
        if (child.input_ended) {
            shut(&child.input);
        }
    }
}

static size_t forward(char type, int *stream) {
    static char frame[HEADER_BYTES + CHUNK_BYTES];
    ssize_t count = *stream < 0 ? 0 : read(*stream, frame + HEADER_BYTES, CHUNK_BYTES);
    if (count > 0) {
        send_frame(type, frame, (size_t)count);
        return (size_t)count;
    }
    if (count == 0) {
        shut(stream);
    }
    return 0;
}

/* Forwards no more than the pipe holds, as a descendant that left the group may still write. */
static void drain(char type, int *stream) {
    long left = *stream < 0 ? 0 : fcntl(*stream, F_GETPIPE_SZ);
    for (size_t count = 1; count && left > 0; left -= (long)count) {
        count = forward(type, stream);
    }
    shut(stream);
}

static void reap(int signals) {
    struct signalfd_siginfo pending;
    need(read(signals, &pending, sizeof pending) > 0);
    int status;
    if (!child.pid || waitpid(child.pid, &status, WNOHANG) != child.pid) {
        return;
    }
    kill(-child.pid, SIGKILL);
    child.pid = 0;
    shut(&child.input);
    drain(OUTPUT, &child.output);
    drain(ERRORS, &child.errors);
    char frame[HEADER_BYTES + 1];
    frame[HEADER_BYTES] =
        (char)(WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status));
    send_frame(EXITED, frame, 1);
}

int main(void) {
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    int signals = signalfd(-1, &blocked, SFD_CLOEXEC);
    sigaddset(&blocked, SIGPIPE);
    need(signals >= 0 && !sigprocmask(SIG_BLOCK, &blocked, NULL));
    need(!setvbuf(stdout, NULL, _IONBF, 0));
    for (;;) {
        struct pollfd watched[] = {{.fd = child.output, .events = POLLIN},
                                   {.fd = child.errors, .events = POLLIN},
                                   {.fd = signals, .events = POLLIN},
                                   {.fd = STDIN_FILENO, .events = POLLIN},
                                   {.fd = backlog.size ? child.input : -1, .events = POLLOUT}};
        need(poll(watched, sizeof watched / sizeof *watched, -1) > 0);
        if (watched[0].revents) {
            forward(OUTPUT, &child.output);
        }
        if (watched[1].revents) {
            forward(ERRORS, &child.errors);
        }
        if (watched[2].revents) {
            reap(signals);
        }
        if (watched[3].revents) {
            obey();
        }
        feed();
    }
}
