/* The steps that fork. The parent stands still until the child has ended. */
#include "runtime.h"

#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_SLEEP_MS = 50, WOKE_UP = 42, LOOKS_UNSEEN = 50, MOST_CHILD_CPU_MS = 1000 };

enum sca_process sca_process;

/* The watchdog sees only this process, and would take a child that waits for a core for a hang. */
static int await_child(pid_t child) {
    int status = 0;
    for (unsigned looks = 1; waitpid(child, &status, WNOHANG) == 0; looks++) {
        syscall(SYS_ppoll, NULL, 0, &(struct sca_kernel_time){.nanoseconds = 1000000}, NULL, 0);
        if (looks % LOOKS_UNSEEN == 0) {
            struct sca_usage usage = sca_process_usage(child);
            if (sca_is_runnable(usage.state) && usage.cpu_ms < MOST_CHILD_CPU_MS) {
                sca_show_progress();
            }
        }
    }
    return status;
}

void sca_go_on_in_child(void) {
    struct sca_mailbox *mailbox = sca_mailbox;
    pid_t child = sca_fork_worker();
    if (child != 0) {
        await_child(child);
        sca_end(SCA_STOPPED);
    }
    sca_mailbox = mailbox;
    sca_process = sca_process == SCA_WORKER ? SCA_HEIR : sca_process;
}

/* By libc's name, which a hook may stand behind, as in code that is about to run a program. */
void sca_close_in_vfork_child(int fd) {
    if (sc_enable_hooks != NULL) {
        sc_enable_hooks();
    }
    pid_t child = vfork(); /* NOLINT(bugprone-unsafe-functions,clang-analyzer-security.*) */
    if (child == 0) {
        close(fd); /* NOLINT(clang-analyzer-unix.Vfork) */
        _exit(0);
    }
    if (child < 0) {
        sca_fail("start a process", errno);
    }
    await_child(child);
}

/* The value is whether the child failed to wake up. */
struct sca_result sca_fork_sleeper(unsigned task) {
    pid_t child = sca_fork_worker();
    if (child == 0) {
        sca_process = SCA_SLEEPER;
        for (unsigned other = 0; other < SCA_TASKS; other++) {
            sca_expect_wake(other, other == task ? CHILD_SLEEP_MS : -1);
        }
        sc_sleep(CHILD_SLEEP_MS);
        _exit(WOKE_UP);
    }
    int status = await_child(child);
    return (struct sca_result){.value = !WIFEXITED(status) || WEXITSTATUS(status) != WOKE_UP};
}
