/* What the agent knows of i386. agent/probe.h explains the names. */
#ifndef SCA_ARCH_H
#define SCA_ARCH_H

#define SCA_THREAD_SEGMENT "gs"

#include "../x86.h"

enum { SCA_SECOND_ARGUMENT = REG_ECX, SCA_RETURN_POPS = 4, SCA_FLAGS = REG_EFL };

enum { SCA_FRAME_COLUMN = 5, SCA_CFA_ABOVE_SP = 0 };

/* Under QEMU 7.2 all threads share one descriptor for gs, and the return from a handler loads it.
 * So this thread's is put back, by set_thread_area. */
static inline void sca_arch_enter_handler(void) {
    uint32_t selector = 0, thread = 0, number = 243;
    __asm__ volatile("cld; mov %%gs, %0; mov %%gs:0, %1" : "=r"(selector), "=r"(thread));
    uint32_t descriptor[] = {(selector & 0xffff) >> 3, thread, 0xfffff, 0x51};
    __asm__ volatile("int $0x80" : "+a"(number) : "b"(descriptor) : "memory");
}

static inline uintptr_t sca_arch_pc(const ucontext_t *context) {
    return sca_arch_registers(context)[REG_EIP];
}

static inline uintptr_t sca_arch_sp(const ucontext_t *context) {
    return sca_arch_registers(context)[REG_ESP];
}

static inline uintptr_t sca_arch_return_address(const ucontext_t *context) {
    return *(const uintptr_t *)sca_arch_sp(context);
}

/* A function that returns a struct pops its address, which lay above the return address. */
#define SCA_CALLEE_JUST_POPPED(context)                                                            \
    (((const uintptr_t *)sca_arch_sp(context))[-2] == sca_arch_pc(context))

static inline bool sca_arch_calls_kernel(const ucontext_t *context, uintptr_t number) {
    const unsigned char *code = (const unsigned char *)sca_arch_pc(context);
    return sca_arch_registers(context)[REG_EAX] == number && code[0] == 0xcd && code[1] == 0x80;
}

#endif
