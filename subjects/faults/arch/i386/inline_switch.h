/* A call of pair_switch that the compiler cannot see, so that the clobber list must be whole. */
#define INTEGER_SCRATCH "cc"
#define FLOAT_SCRATCH "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)"
#define LAST_SCRATCH "ecx"
#define INLINE_SWITCH(from_sp, to_sp, ...)                                                         \
    do {                                                                                           \
        void **first = (from_sp), **second = (to_sp);                                              \
        __asm__ volatile("call pair_switch" : "+a"(first), "+d"(second) : : __VA_ARGS__);          \
    } while (0)

/* With its arguments in registers, any function can end in a jump to it. */
#define PAIR_CONVENTION __attribute__((regparm(2)))
