/* A call of pair_switch that the compiler cannot see, so that the clobber list must be whole. */
#define INTEGER_SCRATCH                                                                            \
    "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",      \
        "x16", "x17", "x18", "x30", "cc"
#define FLOAT_SCRATCH                                                                              \
    "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v16", "v17", "v18", "v19", "v20", "v21",      \
        "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31"
/* A call keeps only the lower halves of these. */
#define LAST_SCRATCH "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15"
#define INLINE_SWITCH(from_sp, to_sp, ...)                                                         \
    do {                                                                                           \
        register void **first __asm__("x0") = (from_sp);                                           \
        register void **second __asm__("x1") = (to_sp);                                            \
        __asm__ volatile("bl pair_switch" : "+r"(first), "+r"(second) : : __VA_ARGS__);            \
    } while (0)
