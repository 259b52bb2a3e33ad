/* Walks a coroutine's stack the two ways that debuggers and profilers do. */
#include "session.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <unwind.h>

#ifndef SCA_CALLEE_JUST_POPPED
#define SCA_CALLEE_JUST_POPPED(context) false
#endif

enum { MOST_FRAMES = 1024, LIBRARY_FRAMES_BYTES = 8192, WALKS_PER_COROUTINE = 2 };

struct walk {
    const struct sca_session *session;
    word end, frames;
    uintptr_t value, last_pc;
    uintptr_t interrupted_pc; /* until the walk has left the signal handler */
    const ucontext_t *context;
    bool met_probe, callee_popped;
};

static int covers(struct dl_phdr_info *module, size_t size, void *pc) {
    (void)size;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
            (uintptr_t)pc - module->dlpi_addr - segment->p_vaddr <= segment->p_memsz) {
            return 1;
        }
    }
    return 0;
}

/* Returns whether the walk goes on. */
static bool visit(struct walk *walk, uintptr_t pc) {
    if (pc != 0 && !dl_iterate_phdr(covers, (void *)pc)) {
        walk->end = SCA_WALK_NOT_CODE;
        walk->value = pc;
    } else if (++walk->frames > MOST_FRAMES) {
        walk->end = SCA_WALK_ENDLESS;
    } else if (pc != 0) {
        walk->last_pc = pc - 1;
    }
    return walk->end == SCA_WALK_CLEAN;
}

static _Unwind_Reason_Code visit_unwound(struct _Unwind_Context *frame, void *walk) {
    return visit(walk, _Unwind_GetIP(frame)) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static bool has_own_frame_pointer(const struct sca_session *session, word id, uintptr_t found) {
    word slot = SCA_SLOT_REGISTER + session->plan->target.frame_slot;
    return found == (uintptr_t)sca_value(session->lane, id, session->actors[id].departure, slot);
}

/* An unwinder finds the frames above the probe by these two. On a shared stack, several actors can
 * have left with one sp. */
static void compare_with_probe(struct walk *walk, struct _Unwind_Context *frame) {
    const struct sca_session *session = walk->session;
    uintptr_t sp = _Unwind_GetCFA(frame) - SCA_CFA_ABOVE_SP;
    walk->end = SCA_WALK_WRONG_SP;
    for (word id = 0; id < session->actor_count && walk->end != SCA_WALK_CLEAN; id++) {
        if (session->actors[id].sp == sp) {
            walk->value = SCA_FRAME_COLUMN < 0 ? 0 : _Unwind_GetGR(frame, SCA_FRAME_COLUMN);
            walk->end = SCA_FRAME_COLUMN < 0 || has_own_frame_pointer(session, id, walk->value)
                            ? SCA_WALK_CLEAN
                            : SCA_WALK_WRONG_FRAME_POINTER;
        }
    }
    walk->last_pc = sca_arch_pc(walk->context);
}

/* It ends at the probe: what lies above is for the walk that begins there. */
static _Unwind_Reason_Code visit_interrupted(struct _Unwind_Context *frame, void *data) {
    struct walk *walk = data;
    uintptr_t pc = _Unwind_GetIP(frame);
    walk->met_probe |= sca_is_in_probe(pc);
    if (walk->interrupted_pc == pc) {
        walk->interrupted_pc = 0;
        walk->last_pc = pc;
    } else if (walk->interrupted_pc == 0 && pc == (uintptr_t)sca_probe_arrival) {
        compare_with_probe(walk, frame);
        return _URC_END_OF_STACK;
    } else if (walk->interrupted_pc == 0) {
        return visit_unwound(frame, walk);
    }
    return _URC_NO_REASON;
}

static void walk_from_here(void *walk) {
    _Unwind_Backtrace(visit_interrupted, walk);
}

static void walk_interrupted(void *data) {
    struct walk *walk = data;
    sca_call_to_unwind(walk_from_here, walk, walk->context);
}

static void walk_tables(void *walk) {
    _Unwind_Backtrace(visit_unwound, walk);
}

/* A link leads up this stack, or into the library's frames under another actor's switch. */
static bool is_plausible(const struct sca_session *session, uintptr_t from, uintptr_t link) {
    uintptr_t top = session->actors[sca_step_of(session)->actor].top;
    bool plausible = from < link && link < top + LIBRARY_FRAMES_BYTES;
    for (word i = 0; i < session->actor_count; i++) {
        plausible |= session->actors[i].sp - link <= LIBRARY_FRAMES_BYTES;
    }
    return plausible && link % sizeof(uintptr_t) == 0;
}

static void walk_links(void *data) {
    struct walk *walk = data;
    for (uintptr_t link = (uintptr_t)__builtin_frame_address(0); link != 0;) {
        uintptr_t record[2];
        sca_arch_read_frame(link, record);
        if (!visit(walk, record[1])) {
            return;
        }
        if (record[0] != 0 && !is_plausible(walk->session, link, record[0])) {
            walk->end = SCA_WALK_STRAY_LINK;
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
    if (!sca_runs_without_fault(tables ? walk_tables : walk_links, &walk, &walk.value)) {
        walk.end = SCA_WALK_FAULT;
    }
    SCA_OBSERVE(session, SCA_WALKED, walk.end, walk.value, walk.last_pc);
}

/* glibc's own rules have gaps, as in memcpy on i386. Only those in its switches are the subject's.
 */
static bool is_in_system_code(uintptr_t pc) {
    Dl_info found;
    if (dladdr((void *)pc, &found) == 0) {
        return false;
    }
    bool switches = found.dli_sname != NULL && strstr(found.dli_sname, "context") != NULL;
    return !switches && (strstr(found.dli_fname, "/libc.so") != NULL ||
                         (uintptr_t)found.dli_fbase == getauxval(AT_BASE));
}

static void note_callee_pop(void *data) {
    struct walk *walk = data;
    walk->callee_popped = SCA_CALLEE_JUST_POPPED(walk->context);
}

/* Clang has no rule for the one instruction that puts sp back after a callee popped an argument. */
static bool follows_callee_pop(struct walk *walk) {
    uintptr_t fault = 0;
    return sca_runs_without_fault(note_callee_pop, walk, &fault) && walk->callee_popped;
}

/* The agent's code before the probe is the control: Clang, for one, describes no epilogue on some
 * CPUs. After a failure there, no walk proves anything. */
void sca_walk_from_signal(const struct sca_session *session, const ucontext_t *context,
                          bool past_probe) {
    static bool is_blind;
    uintptr_t pc = sca_arch_pc(context);
    struct walk walk = {.session = session, .interrupted_pc = pc, .context = context};
    if (!sca_runs_without_fault(walk_interrupted, &walk, &walk.value)) {
        walk.end = SCA_WALK_FAULT;
    }
    bool failed = (past_probe ? walk.end != SCA_WALK_CLEAN : !walk.met_probe) &&
                  !is_in_system_code(pc) && !follows_callee_pop(&walk);
    is_blind |= walk.interrupted_pc != 0 || (failed && !past_probe);
    if (failed || walk.interrupted_pc != 0) {
        SCA_OBSERVE(session, SCA_WALKED, is_blind ? SCA_WALK_BLIND : walk.end, walk.value,
                    walk.last_pc);
    }
    if (failed && !is_blind) {
        sca_end(SCA_STOPPED); /* Only the first counts, and an endless walk is slow. */
    }
}
