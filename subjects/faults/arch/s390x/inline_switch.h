/* A call of pair_switch that the compiler cannot see, so that the clobber list must be whole. */
#define INTEGER_SCRATCH "r0", "r1", "r4", "r5", "r14", "cc"
#define FLOAT_SCRATCH "f0", "f1", "f2", "f3", "f4", "f5", "f6"
#define LAST_SCRATCH "f7"
#define INLINE_SWITCH(from_sp, to_sp, ...)                                                         \
    do {                                                                                           \
        register void **first __asm__("r2") = (from_sp);                                           \
        register void **second __asm__("r3") = (to_sp);                                            \
        __asm__ volatile("aghi %%r15, -160; brasl %%r14, pair_switch; aghi %%r15, 160"             \
                         : "+d"(first), "+d"(second)                                               \
                         :                                                                         \
                         : __VA_ARGS__);                                                           \
    } while (0)
