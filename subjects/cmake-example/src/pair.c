#include "pair.h"

/* Calls the function in the first saved register with the argument in the second. */
void pair_start(void);

void pair_make(struct pair_frame **context, void *stack, size_t size, void (*entry)(void *),
               void *arg) {
    struct pair_frame *frame =
        (struct pair_frame *)(((uintptr_t)stack + size) & ~(uintptr_t)15) - 1;
    *frame = (struct pair_frame){{(uintptr_t)entry, (uintptr_t)arg}};
    frame->words[PAIR_SAVED_WORDS - 1] = (uintptr_t)pair_start;
    *context = frame;
}
