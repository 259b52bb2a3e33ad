#define _GNU_SOURCE 1
#include "frame.h"

#include <stdint.h>
#include <ucontext.h>

#include "fp_control.h"

/* Lies at the top of a stack that has not run. */
struct first_frame {
    struct swco_frame frame;
    char *low;
    swco_entry start;
    void *arg;
    void (*finish)(void);
};

/* makecontext can pass only ints. */
static SWCO_PER_THREAD const struct first_frame *entering;

void *swco_backend_make(void *low, size_t size, swco_entry start, void *arg, void (*finish)(void)) {
    char *place = (char *)low + size - sizeof(struct first_frame);
    struct first_frame *first = (struct first_frame *)(place - (uintptr_t)place % 16);
    *first = (struct first_frame){.low = low, .start = start, .arg = arg, .finish = finish};
    return first;
}

char *swco_backend_lowest_live(void *sp) {
    return ((struct swco_frame *)sp)->lowest_live;
}

SWCO_NOINLINE char *swco_below_caller(void) {
    char *volatile address = __builtin_frame_address(0); /* volatile: a call cannot be merged */
    return address;
}

static void swco_outermost(void) {
#ifdef __GCC_HAVE_DWARF2_CFI_ASM
    /* Ends backtraces here on any CPU; makecontext's own return address has no unwind rules. */
    __asm__ volatile(".cfi_return_column 0\n.cfi_undefined 0");
#endif
    const struct first_frame *first = entering;
#ifndef SWCO_NO_FP_CONTROL
    swco_fp_reset();
#endif
    first->start(first->arg);
    first->finish();
    __builtin_trap();
}

/* Not inlined, to keep this ucontext_t out of every suspended frame. */
SWCO_NOINLINE void swco_enter_first(struct swco_frame *frame) {
    ucontext_t context;
    entering = (struct first_frame *)frame;
    getcontext(&context);
    context.uc_link = NULL;
    context.uc_stack.ss_sp = entering->low;
    context.uc_stack.ss_size = (size_t)((const char *)entering - entering->low);
    makecontext(&context, swco_outermost, 0);
#ifdef REG_RBP
    context.uc_mcontext.gregs[REG_RBP] = 0; /* glibc leaves the frame chain open on x86-64 */
#endif
    setcontext(&context);
}
