/* glibc's makecontext and swapcontext, as a context adapter. */
#include <switchcheck.h>
#include <ucontext.h>

_Static_assert(sizeof(ucontext_t) <= SC_CONTEXT_BYTES, "a ucontext_t fits in a context");

void sc_context_make(void *context, void *stack, size_t size, sc_entry entry, void *arg) {
    ucontext_t *made = context;
    getcontext(made);
    made->uc_stack.ss_sp = stack;
    made->uc_stack.ss_size = size;
    made->uc_link = NULL;
    /* POSIX promises only int arguments; on 64-bit CPUs glibc passes whole registers. */
    makecontext(made, (void (*)(void))entry, 1, arg);
}

void sc_context_switch(void *from, void *to) {
    swapcontext(from, to);
}
