/* Reads requests from the harness, and writes the replies.
 *
 * Requests come in batches. A batch is read to its end before it is answered, so neither side can
 * block the other. The answer is a count and that many replies, which may be fewer than asked. */
#include "supervisor.h"

#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { ENOUGH_REPLY_BYTES = 1 << 20 };

static bool transfer(long call, int descriptor, void *data, size_t bytes) {
    for (char *next = data; bytes > 0;) {
        long done = syscall(call, descriptor, next, bytes);
        if (done > 0) {
            next += done;
            bytes -= (size_t)done;
        } else if (done == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

static int note_module(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    struct sca_greeting *greeting = data;
    for (int i = 0; i < info->dlpi_phnum && greeting->module_count < SCA_MOST_MODULES; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X)) {
            struct sca_module *module = &greeting->modules[greeting->module_count++];
            module->bias = info->dlpi_addr;
            module->start = info->dlpi_addr + segment->p_vaddr;
            module->end = module->start + segment->p_memsz;
            memcpy(module->path, info->dlpi_name, strnlen(info->dlpi_name, SCA_PATH_BYTES - 1));
        }
    }
    return 0;
}

bool sca_greet(void) {
    static struct sca_greeting greeting;
    greeting.magic = SCA_GREETING;
    greeting.features = sca_features();
    dl_iterate_phdr(note_module, &greeting);
    size_t unused = (SCA_MOST_MODULES - greeting.module_count) * sizeof greeting.modules[0];
    return transfer(SYS_write, SCA_REPLIES, &greeting, sizeof greeting - unused);
}

static struct {
    word count;
    char bytes[ENOUGH_REPLY_BYTES + sizeof(struct sca_reply_header) + sizeof sca_mailbox->trace +
               SCA_OUTPUT_BYTES];
} answer;
static size_t answer_bytes;

static void append(const void *data, size_t bytes) {
    memcpy(answer.bytes + answer_bytes, data, bytes);
    answer_bytes += bytes;
}

bool sca_send_answer(void) {
    bool sent = transfer(SYS_write, SCA_REPLIES, &answer, sizeof answer.count + answer_bytes);
    answer.count = 0;
    answer_bytes = 0;
    return sent;
}

bool sca_add_reply(const char *output, size_t output_bytes) {
    if (sca_mailbox->summary.ending >= SCA_VIOLATED) {
        output = sca_mailbox->failure;
        output_bytes = strnlen(output, SCA_FAILURE_BYTES);
    }
    word words = sca_mailbox->trace_words;
    struct sca_reply_header header = {
        sca_mailbox->summary, words < SCA_TRACE_WORDS ? words : SCA_TRACE_WORDS, output_bytes};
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

bool sca_read_request(int descriptor, struct sca_request_header *header) {
    return transfer(SYS_read, descriptor, header, sizeof *header) &&
           header->words <= SCA_REQUEST_WORDS &&
           transfer(SYS_read, descriptor, sca_mailbox->request, header->words * sizeof(word));
}
