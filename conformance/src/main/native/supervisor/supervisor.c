/* Serves the harness on descriptors 3 and 4. Calls on descriptors go through syscall(), because a
 * subject may replace read, write, poll and close.
 *
 * Requests come in batches. A batch is read to its end before it is answered, so neither side can
 * block the other. The answer is a count and that many replies, which may be fewer than asked. */
#include "supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REQUESTS = 3, REPLIES = 4, OUTPUT_BYTES = 2048, MOST_MODULES = 64 };
enum { FRESH_WORKER = 1, MORE_FOLLOW = 2, ENOUGH_REPLY_BYTES = 1 << 20 };
#define GREETING UINT64_C(0x3174656572676373)

struct sca_mailbox *sca_mailbox;
static pid_t worker;
static int signals;
static int output[2];
static char last_output[OUTPUT_BYTES];
static size_t last_output_bytes;
static struct sca_watchdog watchdog;

/* Kills the worker with all that it started, and returns how it had ended. */
static int retire_worker(void) {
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
    retire_worker();
    _exit(0);
}

static void transfer(long call, int descriptor, void *data, size_t bytes) {
    for (char *next = data; bytes > 0;) {
        long done = syscall(call, descriptor, next, bytes);
        if (done > 0) {
            next += done;
            bytes -= (size_t)done;
        } else if (done == 0 || errno != EINTR) {
            quit();
        }
    }
}

struct greeting {
    word magic, features, modules;
    struct {
        word bias, start, end;
        char path[512];
    } module[MOST_MODULES];
};

static int note_module(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    struct greeting *greeting = data;
    for (int i = 0; i < info->dlpi_phnum && greeting->modules < MOST_MODULES; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X)) {
            word index = greeting->modules++;
            greeting->module[index].bias = info->dlpi_addr;
            greeting->module[index].start = info->dlpi_addr + segment->p_vaddr;
            greeting->module[index].end = greeting->module[index].start + segment->p_memsz;
            memcpy(greeting->module[index].path, info->dlpi_name,
                   strnlen(info->dlpi_name, sizeof greeting->module[index].path - 1));
        }
    }
    return 0;
}

static void greet(void) {
    static struct greeting greeting;
    greeting.magic = GREETING;
    greeting.features = sca_features();
    dl_iterate_phdr(note_module, &greeting);
    size_t unused = (MOST_MODULES - greeting.modules) * sizeof greeting.module[0];
    transfer(SYS_write, REPLIES, &greeting, sizeof greeting - unused);
}

/* Keeps only the end of what the subject prints. */
static void drain_output(void) {
    static char chunk[1 << 16];
    long bytes = syscall(SYS_read, output[0], chunk, sizeof chunk);
    if (bytes > 0) {
        size_t fresh = bytes < OUTPUT_BYTES ? (size_t)bytes : OUTPUT_BYTES;
        size_t room = OUTPUT_BYTES - fresh;
        size_t kept = last_output_bytes < room ? last_output_bytes : room;
        memmove(last_output, last_output + last_output_bytes - kept, kept);
        memcpy(last_output + kept, chunk + bytes - fresh, fresh);
        last_output_bytes = kept + fresh;
    }
}

/* Waits for one tick at most. Returns whether the worker has died. */
static bool await_event(void) {
    struct pollfd watched[] = {{signals, POLLIN, 0}, {output[0], POLLIN, 0}, {REQUESTS, 0, 0}};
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

static void await_ending(word patience_ms) {
    volatile struct sca_summary *summary = &sca_mailbox->summary;
    enum sca_ending verdict = SCA_RUNNING;
    bool died = false;
    while (!died && verdict == SCA_RUNNING) {
        died = await_event();
        if (!died && summary->ending == SCA_COMPLETED) {
            return;
        }
        verdict = died ? SCA_RUNNING : sca_watch(&watchdog, worker, patience_ms);
    }
    if (verdict != SCA_RUNNING && summary->ending == SCA_RUNNING) {
        locate_worker();
        summary->ending = verdict;
    }
    int status = retire_worker();
    drain_output();
    if (summary->ending == SCA_RUNNING) {
        summary->ending = WIFSIGNALED(status) ? SCA_SIGNALLED : SCA_EXITED;
        summary->code = (word)(WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    }
}

struct reply_header {
    struct sca_summary summary;
    word trace_words, output_bytes;
};

static struct {
    word count;
    char bytes[ENOUGH_REPLY_BYTES + sizeof(struct reply_header) + sizeof sca_mailbox->trace +
               OUTPUT_BYTES];
} answer;
static size_t answer_bytes;

static void append(const void *data, size_t bytes) {
    memcpy(answer.bytes + answer_bytes, data, bytes);
    answer_bytes += bytes;
}

static void send_answer(void) {
    transfer(SYS_write, REPLIES, &answer, sizeof answer.count + answer_bytes);
    answer.count = 0;
    answer_bytes = 0;
}

/* Returns whether the batch is worth going on with. */
static bool add_reply(void) {
    word words = sca_mailbox->trace_words;
    struct reply_header header = {
        sca_mailbox->summary, words < SCA_TRACE_WORDS ? words : SCA_TRACE_WORDS, last_output_bytes};
    size_t trace_bytes = header.trace_words * sizeof(word);
    append(&header, sizeof header);
    append(sca_mailbox->trace, trace_bytes);
    append(last_output, last_output_bytes);
    answer.count++;
    memset(sca_mailbox->trace, 0, trace_bytes);
    sca_mailbox->trace_words = 0;
    sca_mailbox->summary = (struct sca_summary){0};
    last_output_bytes = 0;
    return (header.summary.ending == SCA_COMPLETED || header.summary.ending == SCA_STOPPED) &&
           answer_bytes <= ENOUGH_REPLY_BYTES;
}

/* Returns true in the new worker. */
static bool fork_worker(const sigset_t *supervised) {
    pid_t supervisor = getpid();
    sem_init(&sca_mailbox->request_ready, 1, 0);
    watchdog = (struct sca_watchdog){0};
    worker = fork();
    if (worker < 0) {
        _exit(1);
    }
    if (worker > 0) {
        return false;
    }
    syscall(SYS_dup3, output[1], STDOUT_FILENO, 0);
    syscall(SYS_dup3, output[1], STDERR_FILENO, 0);
    const int private[] = {REQUESTS, REPLIES, signals, output[0], output[1]};
    for (size_t i = 0; i < SCA_COUNT(private); i++) {
        syscall(SYS_close, private[i]);
    }
    sigprocmask(SIG_UNBLOCK, supervised, NULL);
    sca_wear_tag();
    sca_worker_begin(supervisor);
    return true;
}

/* Returns the request's flags. */
static word read_request(int descriptor, word *patience_ms) {
    struct {
        word words, flags, patience_ms;
    } header;
    transfer(SYS_read, descriptor, &header, sizeof header);
    if (header.words > SCA_REQUEST_WORDS) {
        quit();
    }
    transfer(SYS_read, descriptor, sca_mailbox->request, header.words * sizeof(word));
    *patience_ms = header.patience_ms;
    return header.flags;
}

/* Runs before the subject's constructors, and returns only in a worker. Given a file that holds a
 * request, this process is itself the worker, as a debugger needs. */
__attribute__((constructor(101))) static void supervise(int argc, char **argv) {
    word patience_ms = 0;
    sca_mailbox = sca_reserve(sizeof *sca_mailbox, MAP_SHARED);
    if (argc > 1) {
        read_request((int)syscall(SYS_openat, AT_FDCWD, argv[1], O_RDONLY), &patience_ms);
        sca_worker_begin(0);
        return;
    }
    sigset_t supervised;
    sigemptyset(&supervised);
    sigaddset(&supervised, SIGCHLD);
    sigaddset(&supervised, SIGUSR1);
    sigaddset(&supervised, SIGPIPE);
    /* These reach the harness as well; its end closes the channel, and the clean-up follows. */
    sigaddset(&supervised, SIGINT);
    sigaddset(&supervised, SIGHUP);
    sigaddset(&supervised, SIGTERM);
    sigprocmask(SIG_BLOCK, &supervised, NULL);
    signals = signalfd(-1, &supervised, SFD_NONBLOCK);
    if (signals < 0 || syscall(SYS_pipe2, output, 0) != 0) {
        _exit(1);
    }
    syscall(SYS_fcntl, output[0], F_SETFL, O_NONBLOCK);
    sca_choose_tag();
    greet();
    for (;;) {
        word flags = read_request(REQUESTS, &patience_ms);
        if (flags & FRESH_WORKER) {
            retire_worker();
        }
        if (worker == 0 && fork_worker(&supervised)) {
            return;
        }
        sca_mailbox->progress++;
        sem_post(&sca_mailbox->request_ready);
        await_ending(patience_ms);
        if (!add_reply()) {
            while (flags & MORE_FOLLOW) {
                flags = read_request(REQUESTS, &patience_ms);
            }
        }
        if (!(flags & MORE_FOLLOW)) {
            send_answer();
        }
    }
}
