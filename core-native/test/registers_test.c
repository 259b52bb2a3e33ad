/* Both sides of a switch hold more values than any ABI has callee-saved registers, so an optimising
 * compiler fills them all. */
#include "check.h"

typedef uint32_t vector __attribute__((vector_size(16)));

enum { COUNT = 20 };

struct values {
    volatile uintptr_t integers[COUNT];
    volatile double floats[COUNT];
    volatile vector vectors[COUNT];
};

/* clang-format off */
#define EACH(X)                                                                                    \
    X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9)                                              \
    X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17) X(18) X(19)
/* clang-format on */

#define LOAD(n)                                                                                    \
    uintptr_t integer##n = values.integers[n];                                                     \
    double float##n = values.floats[n];                                                            \
    vector vector##n = values.vectors[n];

#define STORE(n)                                                                                   \
    kept.integers[n] = integer##n;                                                                 \
    kept.floats[n] = float##n;                                                                     \
    kept.vectors[n] = vector##n;

/* Resumes `co`, or yields if that is NULL. */
static void hold_values_across_a_switch(swco *co, uint32_t seed) {
    struct values values;
    struct values kept;
    for (uint32_t i = 0; i < COUNT; i++) {
        values.integers[i] = ~(uintptr_t)(seed + i);
        values.floats[i] = (seed + i) / 7.0;
        values.vectors[i] = (vector){1, 2, 3, 4} * (seed + i);
    }
    EACH(LOAD)
    swco_result result = co ? swco_resume(co, NULL) : swco_yield(NULL);
    EACH(STORE)
    CHECK_OK(result.error);
    for (int i = 0; i < COUNT; i++) {
        CHECK(kept.integers[i] == values.integers[i] && kept.floats[i] == values.floats[i]);
        vector difference = kept.vectors[i] ^ values.vectors[i];
        CHECK((difference[0] | difference[1] | difference[2] | difference[3]) == 0);
    }
}

static void hold_other_values(void *arg) {
    (void)arg;
    for (uint32_t seed = 1000;; seed += COUNT) {
        hold_values_across_a_switch(NULL, seed);
    }
}

TEST(callee_saved_registers_survive_a_switch) {
    swco *co = spawn(hold_other_values, NULL, NULL);
    for (uint32_t turn = 0; turn < 3; turn++) {
        hold_values_across_a_switch(co, 1 + turn * COUNT);
    }
    CHECK_OK(swco_destroy(co));
}
