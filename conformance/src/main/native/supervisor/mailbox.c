/* The memory that the supervisor and the worker share, and what the worker writes there. */
#include "supervisor.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

struct sca_mailbox *sca_mailbox;

void sca_end(enum sca_ending ending) {
    if (sca_mailbox->summary.ending == SCA_RUNNING) {
        sca_mailbox->summary.ending = ending;
    }
    _exit(0);
}

void sca_end_violated(const char *message, word pc) {
    memcpy(sca_mailbox->failure, message, strnlen(message, SCA_FAILURE_BYTES - 1) + 1);
    sca_mailbox->summary.frames[0] = pc;
    sca_end(SCA_VIOLATED);
}

/* GdbScript.java sets its breakpoint here. gdb 13 crashes on an argument in two Arm registers. */
SCA_NOINLINE void sca_begin_step(size_t step) {
    sca_mailbox->summary.step = step;
    sca_mailbox->progress++;
}

void sca_record(unsigned kind, unsigned lane, word step, const word *values, size_t count) {
    word start = atomic_fetch_add(&sca_mailbox->trace_words, count + 1);
    if (start + count + 1 > SCA_TRACE_WORDS) {
        sca_end(SCA_OUT_OF_MEMORY);
    }
    for (size_t i = 0; i < count; i++) {
        sca_mailbox->trace[start + 1 + i] = values[i];
    }
    sca_mailbox->trace[start] = SCA_RECORD_HEADER(kind, lane, count, step);
}

/* It prints the message too, for a failure before the greeting or under a debugger. */
void sca_note_failure(const char *action, int error) {
    static char message[SCA_FAILURE_BYTES];
    (void)snprintf(message, sizeof message, "cannot %s: %s\n", action, strerror(error));
    syscall(SYS_write, STDERR_FILENO, message, strlen(message));
    if (sca_mailbox != NULL && sca_mailbox->summary.ending == SCA_RUNNING) {
        memcpy(sca_mailbox->failure, message, sizeof message);
        sca_mailbox->summary.ending = SCA_AGENT_FAILED;
    }
}

void sca_fail(const char *action, int error) {
    sca_note_failure(action, error);
    _exit(1);
}

void *sca_system_mmap(void *address, size_t bytes, int protection, int flags, int descriptor,
                      int64_t offset) {
    static __typeof__(&mmap64) plain;
    plain = plain != NULL ? plain : (__typeof__(plain))dlsym(RTLD_NEXT, "mmap64");
    return plain(address, bytes, protection, flags, descriptor, offset);
}

void *sca_reserve(size_t bytes, int sharing) {
    void *address = sca_system_mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                                    sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (address == MAP_FAILED) {
        sca_fail("map memory", errno);
    }
    return address;
}
