/* Traps at every instruction from a departure to the arrival, and there overwrites what a signal
 * frame may overwrite. The handler runs on its own stack, because a real frame has holes. */
#include "memory.h"
#include "session.h"

#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_INSTRUCTIONS = 100000 };

static volatile enum { IDLE, STEPPING, PAUSED } state;
static const struct sca_session *stepped;
static struct {
    word instructions, illegal_pc, illegal_sp;
} seen;

static void scribble(void *start) {
    sca_fill((word)start, SCA_SIGNAL_FRAME_BYTES, SCA_JUNK_SIGNAL);
}

static void push_signal_frame(word pc, word sp) {
    sca_mailbox->summary.interrupted_pc = pc;
    sca_mailbox->summary.interruptions++;
    word start = sp - SCA_RED_ZONE_BYTES - SCA_SIGNAL_FRAME_BYTES;
    struct sca_region block = sca_block_at(sp - 1);
    if (block.size == 0) {
        block = sca_block_at(sp);
    }
    if (block.size == 0) {
        block = sca_mapping_at(sp - 1);
    }
    word fault = 0;
    if ((block.size != 0 && start < block.start) ||
        !sca_survives(scribble, (void *)start, &fault)) {
        sca_report_damage(SCA_NO_SIGNAL_ROOM, block, sp);
    }
}

SCA_SIGNAL_HANDLER static void on_trap(int signal, siginfo_t *info, void *context) {
    (void)signal;
    (void)info;
    sca_arch_enter_handler();
    sca_arch_disarm_step(context);
    sca_keep_traps_unblocked(context);
    word pc = sca_arch_pc(context);
    if (state == PAUSED) {
        return;
    }
    if (pc == (word)sca_probe_arrival || pc == (word)sca_probe_entry ||
        ++seen.instructions == MOST_INSTRUCTIONS) {
        state = IDLE;
        return;
    }
    sca_mailbox->progress++;
    if (seen.illegal_pc == 0 && !sca_arch_sp_is_legal(context)) {
        seen.illegal_pc = pc;
        seen.illegal_sp = sca_arch_sp(context);
    }
    if (sca_mailbox->summary.interruptions < stepped->program->signals &&
        !sca_blocks_signals(context)) {
        push_signal_frame(pc, sca_arch_sp(context));
    }
    if (sca_watches(stepped, SCA_WATCH_CALLS)) {
        sca_follow_calls(stepped, context);
    }
    if (stepped->program->lanes > 1) {
        state = IDLE; /* The other lanes are not stepped. */
        if (!sca_let_others_switch()) {
            return;
        }
        state = STEPPING;
    }
    sca_arch_arm_step(context);
}

static void trap_now(void) {
    state = STEPPING;
    syscall(SYS_tgkill, getpid(), gettid(), SIGTRAP);
}

void sca_start_stepping(const struct sca_session *session) {
    if (session->program->lanes > 1 ? session->lane == 0 && sca_is_interleaving()
                                    : session->program->signals != SCA_NONE) {
        stepped = session;
        sca_unblock_traps();
        sca_handle(SIGTRAP, on_trap);
        trap_now();
    }
}

void sca_report_stepping(const struct sca_session *session) {
    if (session->program->signals != SCA_NONE && session->program->lanes == 1) {
        SCA_OBSERVE(session, SCA_STEPPED, seen.instructions, seen.instructions < MOST_INSTRUCTIONS,
                    seen.illegal_pc, seen.illegal_sp);
        seen.instructions = seen.illegal_pc = 0;
    }
}

bool sca_pause_stepping(void) {
    if (state != STEPPING) {
        return false;
    }
    state = PAUSED;
    return true;
}

void sca_resume_stepping(bool paused) {
    if (paused) {
        trap_now();
    }
}
