/* Keeps a worker for the harness's requests, and tells how each ended. Calls on descriptors go
 * through syscall(), because a subject may replace read, write, poll and close. */
#include "supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t worker;
static int signals;
static int output[2];
static char last_output[SCA_OUTPUT_BYTES];
static size_t last_output_bytes;
static struct sca_watchdog watchdog;

/* Kills the worker with all that it started, and returns how it had ended. */
static int kill_worker(void) {
    int status = 0;
    if (worker != 0) {
        kill(-worker, SIGKILL);
        kill(worker, SIGKILL);
        waitpid(worker, &status, 0);
        worker = 0;
        sca_kill_tagged();
    }
    return status;
}

static _Noreturn void quit(void) {
    kill_worker();
    _exit(0);
}

/* Keeps only the end of what the subject prints. */
static void drain_output(void) {
    static char chunk[1 << 16];
    long bytes = syscall(SYS_read, output[0], chunk, sizeof chunk);
    if (bytes > 0) {
        size_t fresh = bytes < SCA_OUTPUT_BYTES ? (size_t)bytes : SCA_OUTPUT_BYTES;
        size_t room = SCA_OUTPUT_BYTES - fresh;
        size_t kept = last_output_bytes < room ? last_output_bytes : room;
        memmove(last_output, last_output + last_output_bytes - kept, kept);
        memcpy(last_output + kept, chunk + bytes - fresh, fresh);
        last_output_bytes = kept + fresh;
    }
}

/* Waits for one tick at most. Returns whether the worker has died. */
static bool await_event(void) {
    struct pollfd watched[] = {{signals, POLLIN, 0}, {output[0], POLLIN, 0}, {SCA_REQUESTS, 0, 0}};
    struct timespec tick = {0, SCA_TICK_MS * 1000000L};
    syscall(SYS_ppoll, watched, SCA_COUNT(watched), &tick, NULL, 0);
    if (watched[2].revents != 0) {
        quit(); /* A hang-up: the harness has gone. */
    }
    if (watched[1].revents != 0) {
        drain_output();
    }
    struct signalfd_siginfo signal;
    if (watched[0].revents == 0 || syscall(SYS_read, signals, &signal, sizeof signal) <= 0 ||
        signal.ssi_signo != SIGCHLD) {
        return false;
    }
    siginfo_t child = {0};
    waitid(P_PID, (id_t)worker, &child, WEXITED | WNOHANG | WNOWAIT);
    return child.si_pid == worker;
}

/* Asks a stuck worker where it is before it is killed. */
static void locate_worker(void) {
    kill(worker, SCA_LOCATE_SIGNAL);
    for (int ticks = 0; ticks < 20 && !await_event(); ticks++) {
    }
}

static void await_ending(word time_limit_ms) {
    volatile struct sca_summary *summary = &sca_mailbox->summary;
    enum sca_ending verdict = SCA_RUNNING;
    bool died = false;
    while (!died && verdict == SCA_RUNNING) {
        died = await_event();
        if (!died && summary->ending == SCA_COMPLETED) {
            return;
        }
        verdict = died ? SCA_RUNNING : sca_watch(&watchdog, worker, time_limit_ms);
    }
    if (verdict != SCA_RUNNING && summary->ending == SCA_RUNNING) {
        locate_worker();
        summary->ending = verdict;
    }
    int status = kill_worker();
    drain_output();
    if (summary->ending == SCA_RUNNING) {
        summary->ending = WIFSIGNALED(status) ? SCA_SIGNALLED : SCA_EXITED;
        summary->code = (word)(WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    }
}

/* Returns true in the new worker. If there can be none, `worker` stays 0. */
static bool fork_worker(const sigset_t *supervised) {
    pid_t supervisor = getpid();
    sem_init(&sca_mailbox->request_ready, 1, 0);
    watchdog = (struct sca_watchdog){0};
    worker = fork();
    if (worker < 0) {
        sca_note_failure("start a process", errno);
        worker = 0;
        return false;
    }
    if (worker > 0) {
        return false;
    }
    if (syscall(SYS_dup3, output[1], STDOUT_FILENO, 0) < 0 ||
        syscall(SYS_dup3, output[1], STDERR_FILENO, 0) < 0) {
        sca_fail("redirect the subject's output", errno);
    }
    const int private[] = {SCA_REQUESTS, SCA_REPLIES, signals, output[0], output[1]};
    for (size_t i = 0; i < SCA_COUNT(private); i++) {
        syscall(SYS_close, private[i]);
    }
    sigprocmask(SIG_UNBLOCK, supervised, NULL);
    sca_tag_this_process();
    sca_worker_begin(supervisor);
    return true;
}

/* Gets all that the supervisor needs. A failure here comes before the greeting. */
static void set_up(sigset_t *supervised) {
    sigemptyset(supervised);
    sigaddset(supervised, SIGCHLD);
    sigaddset(supervised, SIGUSR1);
    sigaddset(supervised, SIGPIPE);
    /* These also reach the harness. When it ends, the channel closes and quit() cleans up. */
    sigaddset(supervised, SIGINT);
    sigaddset(supervised, SIGHUP);
    sigaddset(supervised, SIGTERM);
    sigprocmask(SIG_BLOCK, supervised, NULL);
    signals = signalfd(-1, supervised, SFD_NONBLOCK);
    if (signals < 0) {
        sca_fail("open a signalfd", errno);
    }
    if (syscall(SYS_pipe2, output, 0) != 0 ||
        syscall(SYS_fcntl, output[0], F_SETFL, O_NONBLOCK) != 0) {
        sca_fail("open a pipe", errno);
    }
    if (sca_thread_usage(getpid(), getpid()).state == 0) {
        sca_fail("read /proc", errno);
    }
    sca_choose_tag();
}

static struct sca_request_header next_request(void) {
    struct sca_request_header header;
    if (!sca_read_request(SCA_REQUESTS, &header)) {
        quit();
    }
    return header;
}

/* Runs before the subject's constructors, and returns only in a worker. Given a file that holds a
 * request, this process is itself the worker, as a debugger needs. */
__attribute__((constructor(101))) static void supervise(int argc, char **argv) {
    struct sca_request_header request;
    sca_mailbox = sca_reserve(sizeof *sca_mailbox, MAP_SHARED);
    if (argc > 1) {
        int file = (int)syscall(SYS_openat, AT_FDCWD, argv[1], O_RDONLY);
        if (file < 0 || !sca_read_request(file, &request)) {
            sca_fail("read the request file", file < 0 ? errno : EINVAL);
        }
        sca_worker_begin(0);
        return;
    }
    sigset_t supervised;
    set_up(&supervised);
    for (bool connected = sca_greet(); connected;) {
        request = next_request();
        if (request.flags & SCA_FRESH_WORKER) {
            kill_worker();
        }
        if (worker == 0 && fork_worker(&supervised)) {
            return;
        }
        last_output_bytes = 0;
        if (worker != 0) {
            sca_mailbox->progress++;
            sem_post(&sca_mailbox->request_ready);
            await_ending(request.time_limit_ms);
        }
        if (!sca_add_reply(last_output, last_output_bytes)) {
            while (request.flags & SCA_MORE_FOLLOW) {
                request = next_request();
            }
        }
        if (!(request.flags & SCA_MORE_FOLLOW)) {
            connected = sca_send_answer();
        }
    }
    quit();
}
