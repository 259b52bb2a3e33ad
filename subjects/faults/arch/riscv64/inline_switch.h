/* A call of pair_switch that the compiler cannot see, so that the clobber list must be whole. */
#define INTEGER_SCRATCH                                                                            \
    "ra", "a2", "a3", "a4", "a5", "a6", "a7", "t0", "t1", "t2", "t3", "t4", "t5", "t6"
#define FLOAT_SCRATCH                                                                              \
    "fa0", "fa1", "fa2", "fa3", "fa4", "fa5", "fa6", "fa7", "ft0", "ft1", "ft2", "ft3", "ft4",     \
        "ft5", "ft6", "ft7", "ft8", "ft9", "ft10"
#define LAST_SCRATCH "ft11"
#define INLINE_SWITCH(from_sp, to_sp, ...)                                                         \
    do {                                                                                           \
        register void **first __asm__("a0") = (from_sp);                                           \
        register void **second __asm__("a1") = (to_sp);                                            \
        __asm__ volatile("call pair_switch" : "+r"(first), "+r"(second) : : __VA_ARGS__);          \
    } while (0)
