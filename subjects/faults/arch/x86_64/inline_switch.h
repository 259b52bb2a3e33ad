/* A call of pair_switch that the compiler cannot see, so that the clobber list must be whole. */
#define INTEGER_SCRATCH "rax", "rcx", "rdx", "r8", "r9", "r10", "r11", "cc"
#define FLOAT_SCRATCH                                                                              \
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",       \
        "xmm11", "xmm12", "xmm13", "xmm14"
#define LAST_SCRATCH "xmm15"
#define PAST_RED_ZONE(bytes)                                                                       \
    ".ifnc " EXPANDED_AND_QUOTED(FAULT) ", red_zone_used\nlea " bytes "(%%rsp), %%rsp\n.endif\n"
#define INLINE_SWITCH(from_sp, to_sp, ...)                                                         \
    do {                                                                                           \
        void **first = (from_sp), **second = (to_sp);                                              \
        __asm__ volatile(PAST_RED_ZONE("-128") "call pair_switch\n" PAST_RED_ZONE("128")           \
                         : "+D"(first), "+S"(second)                                               \
                         :                                                                         \
                         : __VA_ARGS__);                                                           \
    } while (0)
