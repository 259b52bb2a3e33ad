/* Private: the inlined switch for x86-64. src/arch/x86_64/switch.S has the frame. */
#ifndef SWCO_INLINE_X86_64_H
#define SWCO_INLINE_X86_64_H

/* clang-format off */
#ifdef __AVX512F__
#define SWCO_AVX512_CLOBBERS                                                                       \
    , "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25",    \
    "xmm26", "xmm27", "xmm28", "xmm29", "xmm30", "xmm31", "k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7"
#else
#define SWCO_AVX512_CLOBBERS
#endif
#ifdef __APX_F__
#define SWCO_APX_CLOBBERS                                                                          \
    , "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25", "r26", "r27", "r28",   \
    "r29", "r30", "r31"
#else
#define SWCO_APX_CLOBBERS
#endif

#define SWCO_QUOTED(name) #name
#define SWCO_SYMBOL(name) SWCO_QUOTED(name)

/* Found anew for each switch. A compiler would keep the address in a register that the switch
 * reloads, and on Intel's CPUs each switch would then wait for the one before it. */
SWCO_INLINE struct swco_thread_record *swco_find_thread(void) {
    struct swco_thread_record *thread;
    __asm__ volatile(
        "mov %%fs:0, %0\n"
        "add " SWCO_SYMBOL(swco_thread) "@gottpoff(%%rip), %0"
        : "=r"(thread) : : "cc");
    return thread;
}

SWCO_INLINE bool swco_inline_switch_will_do(const struct swco_thread_record *thread) {
    (void)thread;
    return true;
}

/* rbp and rbx are saved here, because a compiler may be finding the frame through them. */
SWCO_INLINE swco_result swco_inline_switch(const struct swco_thread_record *thread, void *to,
                                           void *value, void **from) {
    swco_result result = {value, SWCO_OK};
    register bool always_loads __asm__("r10") = thread->always_loads_mxcsr;
    __asm__ volatile(SWCO_WITHOUT_CALLERS("16",
        "lea -192(%%rsp), %%rsp\n" /* the red zone, and the frame */
        "lea 3f(%%rip), %%rcx\n"
        "mov %%rbx, 40(%%rsp)\n"
        "mov %%rbp, 48(%%rsp)\n"
        "mov %%rcx, 56(%%rsp)\n"
        SWCO_WITH_FP_CONTROL(
        "fnstcw 4(%%rsp)\n"
        "movzwl 4(%%rsp), %%r8d\n"
        "stmxcsr (%%rsp)\n"
        "test %%r10b, %%r10b\n"
        "jz 4f\n")
        "mov %%rsp, (%%rsi)\n"
        "mov %%rdi, %%rsp\n"
        SWCO_WITH_FP_CONTROL(
        "5: ldmxcsr (%%rsp)\n"
        "6: cmp 4(%%rsp), %%r8w\n"
        "jne 2f\n")
        "1: mov 8(%%rsp), %%r15\n"
        "mov 16(%%rsp), %%r14\n"
        "mov 24(%%rsp), %%r13\n"
        "mov 32(%%rsp), %%r12\n"
        "mov 40(%%rsp), %%rbx\n"
        "mov 48(%%rsp), %%rbp\n"
        "mov 56(%%rsp), %%rcx\n"
        "add $64, %%rsp\n"
        "notrack jmp *%%rcx\n"
        SWCO_WITH_FP_CONTROL(
        "4: mov (%%rsp), %%r9d\n"
        "mov %%rsp, (%%rsi)\n"
        "mov %%rdi, %%rsp\n"
        "xor (%%rsp), %%r9d\n"
        "test $0xffc0, %%r9d\n" /* the control bits */
        "jz 6b\n"
        "jmp 5b\n"
        "2: fnclex\n"
        "fldcw 4(%%rsp)\n"
        "jmp 1b\n")
        "3: lea 128(%%rsp), %%rsp\n")
        : "+a"(result.value), "+d"(result.error), "+D"(to), "+S"(from), "+r"(always_loads)
        :
        : "rcx", "r8", "r9", "r11", "r12", "r13", "r14", "r15", "xmm0", "xmm1", "xmm2", "xmm3",
          "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14",
          "xmm15", "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)", "mm0", "mm1",
          "mm2", "mm3", "mm4", "mm5", "mm6", "mm7", "cc", "memory"
          SWCO_AVX512_CLOBBERS SWCO_APX_CLOBBERS);
    return result;
}
/* clang-format on */

#endif
