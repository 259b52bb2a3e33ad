/* Private: the inlined switch for AArch64. src/arch/aarch64/switch.S has the frame. */
#ifndef SWCO_INLINE_AARCH64_H
#define SWCO_INLINE_AARCH64_H

/* clang-format off */
#ifdef __ARM_FEATURE_SVE
#define SWCO_SVE_CLOBBERS                                                                          \
    , "p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7", "p8", "p9", "p10", "p11", "p12", "p13", "p14", "p15"
#else
#define SWCO_SVE_CLOBBERS
#endif

SWCO_INLINE struct swco_thread_record *swco_find_thread(void) {
    return &swco_thread;
}

/* The called switch commits a pending lazy save of SME's ZA. */
SWCO_INLINE bool swco_inline_switch_will_do(const struct swco_thread_record *thread) {
    uintptr_t pending = 0;
    if (thread->has_sme) {
        __asm__ volatile("mrs %0, s3_3_c13_c0_5" : "=r"(pending)); /* tpidr2_el0 */
    }
    return SWCO_LIKELY(pending == 0);
}

/* x29 and x19 are saved here, because a compiler may be finding the frame through them. An inlined
 * frame is marked, and is entered by br, which predicts better than a ret that matches no call. */
SWCO_INLINE swco_result swco_inline_switch(const struct swco_thread_record *thread, void *to,
                                           void *value, void **from) {
    register void *passed __asm__("x0") = value;
    register uintptr_t error __asm__("x1") = SWCO_OK;
    register void *to_sp __asm__("x2") = to;
    register void **from_sp __asm__("x3") = from;
    register uintptr_t signs __asm__("x4") = thread->signs_returns;
    __asm__ volatile(SWCO_WITHOUT_CALLERS("30",
        "adr x30, 5f\n"
        "cbz x4, 1f\n"
        "hint #25\n" /* paciasp */
        "1: sub sp, sp, #176\n"
        "stp x29, x30, [sp]\n"
        "str x19, [sp, #16]\n"
        SWCO_WITH_FP_CONTROL("mrs x9, fpcr\n")
        "mov x10, sp\n"
        "stp x9, x10, [sp, #160]\n"
        "str x10, [x3]\n"
        "mov sp, x2\n"
        "ldp x10, x11, [sp, #160]\n"
        SWCO_WITH_FP_CONTROL(
        "cmp x9, x10\n"
        "b.eq 2f\n"
        "msr fpcr, x10\n")
        "2: ldp x29, x30, [sp]\n"
        "ldp x19, x20, [sp, #16]\n"
        "cbnz x11, 3f\n"
        "ldp x21, x22, [sp, #32]\n"
        "ldp x23, x24, [sp, #48]\n"
        "ldp x25, x26, [sp, #64]\n"
        "ldp x27, x28, [sp, #80]\n"
        "ldp d8, d9, [sp, #96]\n"
        "ldp d10, d11, [sp, #112]\n"
        "ldp d12, d13, [sp, #128]\n"
        "ldp d14, d15, [sp, #144]\n"
        "3: add sp, sp, #176\n"
        "cbz x4, 4f\n"
        "hint #29\n" /* autiasp */
        "4: cbnz x11, 6f\n"
        "ret\n"
        "6: br x30\n"
        "5: hint #36\n") /* bti j */
        : "+r"(passed), "+r"(error), "+r"(to_sp), "+r"(from_sp), "+r"(signs)
        :
        : "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15", "x16", "x17", "x18",
          "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x30", "v0", "v1", "v2", "v3",
          "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15", "v16", "v17",
          "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30",
          "v31", "cc", "memory" SWCO_SVE_CLOBBERS);
    swco_result result = {passed, (swco_error)error};
    return result;
}
/* clang-format on */

#endif
