/* The portable side of the bare pair, under both adapters. */
#ifndef CONTEXT_H
#define CONTEXT_H

#include "fault.h"
#include "inline_switch.h"

#include <stdint.h>
#include <stdio.h>
#include <switchcheck.h>

/* Pushes a first frame below `top`, and returns its address. */
void *pair_prepare(char *top, sc_entry entry, void *arg);
void pair_switch(void **from_sp, void **to_sp);

struct exceptions {
    void *caught;
    unsigned in_flight;
};

struct context {
    void *sp;
    struct exceptions exceptions;
};

/* Null unless the program has C++ in it. */
__attribute__((weak)) struct exceptions *__cxa_get_globals(void);

static inline void context_make(struct context *context, char *stack, size_t size, sc_entry entry,
                                void *arg) {
    char *top = (char *)((uintptr_t)(stack + size) & ~(uintptr_t)15);
    if (PLANTED(top_not_rounded)) {
        top = stack + size;
    }
    if (PLANTED(size_rounded_instead)) {
        top = stack + (size & ~(size_t)15);
    }
    if (PLANTED(frame_past_top)) {
        top += 16;
    }
    if (PLANTED(frame_far_past_top)) {
        top += 2048;
    }
    if (PLANTED(junk_return_address)) {
        top -= 16; /* Room for a return address, which is never written. */
    }
    if (PLANTED(argument_dropped)) {
        arg = NULL;
    }
    if (PLANTED(argument_truncated)) {
        arg = (void *)(uintptr_t)(uint32_t)(uintptr_t)arg;
    }
    context->sp = pair_prepare(top, entry, arg);
}

static inline void context_switch(struct context *from, struct context *to) {
    if (__cxa_get_globals != NULL && !PLANTED(exceptions_shared)) {
        from->exceptions = *__cxa_get_globals();
        *__cxa_get_globals() = to->exceptions;
    }
    if (PLANTED(scratch_clobbers_missing)) {
        INLINE_SWITCH(&from->sp, &to->sp, INTEGER_SCRATCH, "memory");
    } else if (PLANTED(restore_returns_zero)) {
        /* As in `if (!save(from)) restore(to)`, when a return looks like the first call. */
        for (;;) {
            pair_switch(&from->sp, &to->sp);
        }
    } else {
        pair_switch(&from->sp, &to->sp);
    }
}

#endif
