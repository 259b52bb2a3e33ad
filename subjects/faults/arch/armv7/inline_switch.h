/* A call of pair_switch that the compiler cannot see, so that the clobber list must be whole. */
#define INTEGER_SCRATCH "r2", "r3", "r12", "lr", "cc"
#define FLOAT_SCRATCH "d0", "d1", "d2", "d3", "d4", "d5", "d6"
#define LAST_SCRATCH "d7"
#define INLINE_SWITCH(from_sp, to_sp, ...)                                                         \
    do {                                                                                           \
        register void **first __asm__("r0") = (from_sp);                                           \
        register void **second __asm__("r1") = (to_sp);                                            \
        __asm__ volatile("bl pair_switch" : "+r"(first), "+r"(second) : : __VA_ARGS__);            \
    } while (0)

#if ODD && !defined __clang__
#pragma GCC target("arm")
#endif
