/* Traps at every instruction from a departure to the arrival, and there overwrites what a signal
 * frame may overwrite. The handler runs on its own stack, because a real frame has holes. */
#include "memory.h"
#include "session.h"
#include "step.h"
#include "traps.h"

#include <errno.h>
#include <sys/syscall.h>

enum { MOST_INSTRUCTIONS = 100000 };

static const struct sca_session *stepped;
static bool past_probe;
static struct {
    uintptr_t instructions, illegal_pc, illegal_sp;
} seen;

static void write_frame(void *start) {
    sca_fill((uintptr_t)start, stepped->plan->target.signal_frame, SCA_JUNK_SIGNAL_FRAME);
}

static void push_signal_frame(uintptr_t pc, uintptr_t sp) {
    sca_mailbox->summary.interrupted_pc = pc;
    sca_mailbox->summary.interruptions++;
    uintptr_t start = sp - stepped->plan->target.red_zone - stepped->plan->target.signal_frame;
    struct sca_region block = sca_block_at(sp - 1);
    if (block.size == 0) {
        block = sca_block_at(sp);
    }
    if (block.size == 0) {
        block = sca_mapping_at(sp - 1);
    }
    uintptr_t fault = 0;
    if ((block.size != 0 && start < block.start) ||
        !sca_runs_without_fault(write_frame, (void *)start, &fault)) {
        sca_report_damage(SCA_NO_SIGNAL_ROOM, block, sp);
    }
}

bool sca_observe_instruction(const ucontext_t *context) {
    uintptr_t pc = sca_arch_pc(context);
    if (sca_stepping == SCA_STEPPING_PAUSED) {
        return false;
    }
    if (pc == (uintptr_t)sca_probe_arrival ||
        pc == sca_arch_code_address((uintptr_t)sca_probe_entry) ||
        ++seen.instructions == MOST_INSTRUCTIONS) {
        sca_stepping = SCA_NOT_STEPPING;
        return false;
    }
    sca_mailbox->progress++;
    if (seen.illegal_pc == 0 && !sca_arch_sp_is_legal(context)) {
        seen.illegal_pc = pc;
        seen.illegal_sp = sca_arch_sp(context);
    }
    if (sca_mailbox->summary.interruptions < stepped->plan->signals &&
        !sca_blocks_signals(context)) {
        push_signal_frame(pc, sca_arch_sp(context));
    }
    if (sca_watches(stepped, SCA_WATCH_CALLS)) {
        sca_follow_calls(stepped, context);
    }
    if (sca_watches(stepped, SCA_WATCH_INTERRUPTED_WALKS)) {
        past_probe |= sca_is_in_probe(pc);
        sca_walk_from_signal(stepped, context, past_probe);
    }
    if (stepped->plan->lanes > 1) {
        sca_stepping = SCA_NOT_STEPPING; /* The other lanes are not stepped. */
        if (!sca_let_others_switch(stepped)) {
            return false;
        }
        sca_stepping = SCA_STEPPING;
    }
    return true;
}

SCA_SIGNAL_HANDLER static void on_trap(int signal, siginfo_t *info, void *context) {
    sca_arch_enter_handler();
    /* Not libc's gettid, which may hold a trap. */
    if (sca_probe_syscall(NULL, 0, 0, NULL, SYS_gettid) != sca_stepped_thread) {
        if (!sca_arch_excuse_trap(info, context)) {
            sca_on_crash(signal, info, context);
        }
        sca_probe_syscall(NULL, 0, 0, NULL, SYS_sched_yield);
        return;
    }
    if (!sca_arch_disarm_step(info, context)) {
        sca_on_crash(signal, info, context);
    }
    sca_keep_traps_unblocked(context);
    if (sca_observe_instruction(context) && !sca_arch_arm_step(context)) {
        sca_fail("make code writable, to step through it", errno);
    }
}

void sca_start_stepping(const struct sca_session *session) {
    if (session->plan->lanes > 1 ? session->lane == 0 && sca_is_interleaving()
                                 : session->plan->signals != SCA_NONE) {
        stepped = session;
        past_probe = false;
        if (!sca_all_code_is_stepped) {
            sca_unblock_traps();
            sca_handle(SIGTRAP, on_trap);
            sca_handle(SIGILL, on_trap);
        }
        sca_trap_now();
    }
}

void sca_report_stepping(const struct sca_session *session) {
    if (session->plan->signals != SCA_NONE && session->plan->lanes == 1) {
        SCA_OBSERVE(session, SCA_STEPPED, seen.instructions, seen.instructions < MOST_INSTRUCTIONS,
                    seen.illegal_pc, seen.illegal_sp);
        seen.instructions = seen.illegal_pc = 0;
    }
}
