/* The portable side of the bare pair, under both adapters. */
#ifndef CONTEXT_H
#define CONTEXT_H

#include "fault.h"
#include "inline_switch.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <switchcheck.h>

/* Pushes a first frame below `top`, and returns its address. */
void *pair_prepare(char *top, sc_entry entry, void *arg);
#ifndef PAIR_CONVENTION
#define PAIR_CONVENTION
#endif
PAIR_CONVENTION void pair_switch(void **from_sp, void **to_sp);

struct exceptions {
    void *caught;
    unsigned in_flight;
};

struct context {
    void *sp;
    struct exceptions exceptions;
    bool has_left;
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

#define IS_INLINED                                                                                 \
    (INLINED || PLANTED(red_zone_used) || PLANTED(scratch_clobbers_missing) ||                     \
     PLANTED(last_clobbers_missing))

/* ppc64le has no tail call to another file. This frame saves no register that the pair may lose. */
__attribute__((noinline, unused)) static void call_pair(void **from_sp, void **to_sp) {
    pair_switch(from_sp, to_sp);
}

static inline void switch_stacks(struct context *from, struct context *to) {
    if (PLANTED(scratch_clobbers_missing)) {
        INLINE_SWITCH(&from->sp, &to->sp, INTEGER_SCRATCH, "memory");
    } else if (PLANTED(last_clobbers_missing)) {
        INLINE_SWITCH(&from->sp, &to->sp, INTEGER_SCRATCH, FLOAT_SCRATCH, "memory");
    } else if (IS_INLINED) {
        INLINE_SWITCH(&from->sp, &to->sp, INTEGER_SCRATCH, FLOAT_SCRATCH, LAST_SCRATCH, "memory");
    } else if (PLANTED(restore_returns_zero)) {
        /* As in `if (!save(from)) restore(to)`, when a return looks like the first call. */
        for (;;) {
            call_pair(&from->sp, &to->sp);
        }
    } else {
        call_pair(&from->sp, &to->sp);
    }
}

/* Apart, or the registers that it needs would be saved around every switch. */
__attribute__((noinline, unused)) static void switch_exceptions_too(struct context *from,
                                                                    struct context *to) {
    from->exceptions = *__cxa_get_globals();
    from->has_left = true;
    if (PLANTED(uncaught_count_inherited) && !to->has_left) {
        to->exceptions.in_flight = from->exceptions.in_flight;
    }
    *__cxa_get_globals() = to->exceptions;
    switch_stacks(from, to);
}

static inline void context_switch(struct context *from, struct context *to) {
    /* Only a caller that makes no call keeps locals in scratch registers and in the red zone. */
    bool makes_no_call = IS_INLINED || PLANTED(exceptions_shared);
    /* Where this fault crashes depends on what a call has left below sp. */
    makes_no_call |= PLANTED(sp_comes_back_low);
    if (!makes_no_call && __cxa_get_globals != NULL) {
        switch_exceptions_too(from, to);
    } else {
        switch_stacks(from, to);
    }
}

#endif
