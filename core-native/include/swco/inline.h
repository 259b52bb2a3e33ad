/* Private: resume and yield for SWCO_INLINE_SWITCH. The usual case is here, and the library has the
 * rest. The compiler saves only the registers that are in use. The frame is laid out as the called
 * switch's is, so each kind of switch can continue the other's. */
#ifndef SWCO_INLINE_H
#define SWCO_INLINE_H

#include "records.h"

/* Assembly cannot know its function's unwind rules, so a backtrace ends inside the switch. */
#ifdef __GCC_HAVE_DWARF2_CFI_ASM
#define SWCO_WITHOUT_CALLERS(return_column, code)                                                  \
    ".cfi_remember_state\n.cfi_undefined " return_column "\n" code ".cfi_restore_state\n"
#else
#define SWCO_WITHOUT_CALLERS(return_column, code) code
#endif

#ifdef SWCO_NO_FP_CONTROL
#define SWCO_WITH_FP_CONTROL(code) ""
#else
#define SWCO_WITH_FP_CONTROL(code) code
#endif

#ifdef __x86_64__
#include "inline_x86_64.h"
#else
#include "inline_aarch64.h"
#endif

SWCO_INLINE swco_result swco_inline_resume(swco *co, void *value) {
    struct swco_thread_record *thread = swco_find_thread();
    if (!swco_is_ready(thread, co) || !swco_plain_jump_will_do(thread) ||
        !swco_inline_switch_will_do(thread)) {
        return swco_resume(co, value);
    }
    swco *self = thread->current;
    void *to = co->sp; /* before the stores, which the load would wait for */
    swco_note_resume(thread, self, co);
    return swco_inline_switch(thread, to, value, &self->sp);
}

SWCO_INLINE swco_result swco_inline_yield(void *value) {
    struct swco_thread_record *thread = swco_find_thread();
    swco *self = thread->current;
    swco *resumer = self->link.resumer;
    if (!SWCO_LIKELY(resumer) || !swco_can_simply_suspend(thread) ||
        !swco_inline_switch_will_do(thread)) {
        return swco_yield(value);
    }
    void *to = resumer->sp;
    swco_note_yield(thread, self, resumer);
    return swco_inline_switch(thread, to, value, &self->sp);
}

#define swco_resume(co, value) swco_inline_resume(co, value)
#define swco_yield(value) swco_inline_yield(value)

#endif
