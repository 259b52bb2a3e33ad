/* Walks a coroutine's stack the two ways that debuggers and profilers do. */
#include "session.h"

#include <link.h>
#include <unwind.h>

/* The order is that of Observation.Walked.End in the harness. */
enum walk_end { CLEAN, FAULT, NOT_CODE, STRAY_LINK, ENDLESS };

enum { MOST_FRAMES = 1024, LIBRARY_FRAMES_BYTES = 8192, WALKS_PER_COROUTINE = 2 };

struct walk {
    const struct sca_session *session;
    word end, value, last_pc, frames;
};

static int covers(struct dl_phdr_info *module, size_t size, void *pc) {
    (void)size;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
            (word)pc - module->dlpi_addr - segment->p_vaddr <= segment->p_memsz) {
            return 1;
        }
    }
    return 0;
}

/* Returns whether the walk goes on. */
static bool visit(struct walk *walk, word pc) {
    if (pc != 0 && !dl_iterate_phdr(covers, (void *)pc)) {
        walk->end = NOT_CODE;
        walk->value = pc;
    } else if (++walk->frames > MOST_FRAMES) {
        walk->end = ENDLESS;
    } else if (pc != 0) {
        walk->last_pc = pc - 1;
    }
    return walk->end == CLEAN;
}

static _Unwind_Reason_Code visit_unwound(struct _Unwind_Context *frame, void *walk) {
    return visit(walk, _Unwind_GetIP(frame)) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void walk_tables(void *walk) {
    _Unwind_Backtrace(visit_unwound, walk);
}

/* A link leads up this stack, or into the library's frames under another actor's switch. */
static bool is_plausible(const struct sca_session *session, word from, word link) {
    word top = session->actors[sca_step_of(session)->actor].top;
    bool plausible = from < link && link < top + LIBRARY_FRAMES_BYTES;
    for (word i = 0; i < session->actor_count; i++) {
        plausible |= session->actors[i].sp - link <= LIBRARY_FRAMES_BYTES;
    }
    return plausible && link % sizeof(word) == 0;
}

static void walk_links(void *data) {
    struct walk *walk = data;
    for (word link = (word)__builtin_frame_address(0); link != 0;) {
        const word *record = (const word *)(link + SCA_FRAME_RECORD_OFFSET);
        if (!visit(walk, sca_arch_code_address(record[1]))) {
            return;
        }
        if (record[0] != 0 && !is_plausible(walk->session, link, record[0])) {
            walk->end = STRAY_LINK;
            walk->value = record[0];
            return;
        }
        link = record[0];
    }
}

void sca_walk_stack(struct sca_session *session) {
    word id = sca_step_of(session)->actor;
    bool tables = sca_watches(session, SCA_WATCH_TABLES);
    if ((!tables && !sca_watches(session, SCA_WATCH_FRAME_LINKS)) || id < SCA_ROOTS ||
        session->actors[id].departures >= WALKS_PER_COROUTINE) {
        return;
    }
    struct walk walk = {.session = session};
    if (!sca_survives(tables ? walk_tables : walk_links, &walk, &walk.value)) {
        walk.end = FAULT;
    }
    SCA_OBSERVE(session, SCA_WALKED, walk.end, walk.value, walk.last_pc);
}
