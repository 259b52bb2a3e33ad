/* A call of pair_switch that the compiler cannot see, so that the clobber list must be whole. */
#define INTEGER_SCRATCH                                                                            \
    "r0", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "lr", "ctr", "xer", "cr0", "cr1",     \
        "cr5", "cr6", "cr7"
#define FLOAT_SCRATCH                                                                              \
    "fr0", "fr1", "fr2", "fr3", "fr4", "fr5", "fr6", "fr7", "fr8", "fr9", "fr10", "fr11", "fr12",  \
        "fr13", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12",   \
        "v13", "v14", "v15", "v16", "v17", "v18", "v19"
/* A call keeps only half of each vector register that holds one of these. */
#define LAST_SCRATCH                                                                               \
    "fr14", "fr15", "fr16", "fr17", "fr18", "fr19", "fr20", "fr21", "fr22", "fr23", "fr24",        \
        "fr25", "fr26", "fr27", "fr28", "fr29", "fr30", "fr31"
/* It steps over the red zone, and leaves room for a callee. */
#define INLINE_SWITCH(from_sp, to_sp, ...)                                                         \
    do {                                                                                           \
        register void **first __asm__("r3") = (from_sp);                                           \
        register void **second __asm__("r4") = (to_sp);                                            \
        __asm__ volatile("stdu 1, -320(1); bl pair_switch; nop; addi 1, 1, 320"                    \
                         : "+r"(first), "+r"(second)                                               \
                         :                                                                         \
                         : __VA_ARGS__);                                                           \
    } while (0)
