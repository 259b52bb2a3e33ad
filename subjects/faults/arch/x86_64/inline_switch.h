/* A call of pair_switch that the compiler cannot see, so that the clobber list must be whole. */
#define INTEGER_SCRATCH "rax", "rcx", "rdx", "r8", "r9", "r10", "r11", "cc"
#define INLINE_SWITCH(from_sp, to_sp, ...)                                                         \
    do {                                                                                           \
        void **first = (from_sp), **second = (to_sp);                                              \
        __asm__ volatile("lea -128(%%rsp), %%rsp; call pair_switch; lea 128(%%rsp), %%rsp"         \
                         : "+D"(first), "+S"(second)                                               \
                         :                                                                         \
                         : __VA_ARGS__);                                                           \
    } while (0)
