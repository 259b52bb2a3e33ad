/* What the supervisor and the harness say to each other.
 *
 * Requests come in batches. A batch is read to its end before it is answered, so neither side can
 * block the other. The answer is a count and that many replies, which may be fewer than asked. */
#include "supervisor.h"

#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_MODULES = 64, ENOUGH_REPLY_BYTES = 1 << 20 };
#define GREETING UINT64_C(0x3174656572676373)

static void transfer(long call, int descriptor, void *data, size_t bytes) {
    for (char *next = data; bytes > 0;) {
        long done = syscall(call, descriptor, next, bytes);
        if (done > 0) {
            next += done;
            bytes -= (size_t)done;
        } else if (done == 0 || errno != EINTR) {
            sca_quit();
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

void sca_greet(void) {
    static struct greeting greeting;
    greeting.magic = GREETING;
    greeting.features = sca_features();
    dl_iterate_phdr(note_module, &greeting);
    size_t unused = (MOST_MODULES - greeting.modules) * sizeof greeting.module[0];
    transfer(SYS_write, SCA_REPLIES, &greeting, sizeof greeting - unused);
}

struct reply_header {
    struct sca_summary summary;
    word trace_words, output_bytes;
};

static struct {
    word count;
    char bytes[ENOUGH_REPLY_BYTES + sizeof(struct reply_header) + sizeof sca_mailbox->trace +
               SCA_OUTPUT_BYTES];
} answer;
static size_t answer_bytes;

static void append(const void *data, size_t bytes) {
    memcpy(answer.bytes + answer_bytes, data, bytes);
    answer_bytes += bytes;
}

void sca_send_answer(void) {
    transfer(SYS_write, SCA_REPLIES, &answer, sizeof answer.count + answer_bytes);
    answer.count = 0;
    answer_bytes = 0;
}

bool sca_add_reply(const char *output, size_t output_bytes) {
    word words = sca_mailbox->trace_words;
    struct reply_header header = {sca_mailbox->summary,
                                  words < SCA_TRACE_WORDS ? words : SCA_TRACE_WORDS, output_bytes};
    size_t trace_bytes = header.trace_words * sizeof(word);
    append(&header, sizeof header);
    append(sca_mailbox->trace, trace_bytes);
    append(output, output_bytes);
    answer.count++;
    memset(sca_mailbox->trace, 0, trace_bytes);
    sca_mailbox->trace_words = 0;
    sca_mailbox->summary = (struct sca_summary){0};
    return (header.summary.ending == SCA_COMPLETED || header.summary.ending == SCA_STOPPED) &&
           answer_bytes <= ENOUGH_REPLY_BYTES;
}

word sca_read_request(int descriptor, word *patience_ms) {
    struct {
        word words, flags, patience_ms;
    } header;
    transfer(SYS_read, descriptor, &header, sizeof header);
    if (header.words > SCA_REQUEST_WORDS) {
        sca_quit();
    }
    transfer(SYS_read, descriptor, sca_mailbox->request, header.words * sizeof(word));
    *patience_ms = header.patience_ms;
    return header.flags;
}
