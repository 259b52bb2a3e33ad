/* A test is a function that returns; a failed CHECK ends the program. */
#ifndef SWCO_TEST_CHECK_H
#define SWCO_TEST_CHECK_H

#include <stdbool.h>
#include <stdint.h>
#include <swco.h>

#ifdef __cplusplus
extern "C" {
#endif

void add_test(const char *file, const char *name, void (*run)(void));
__attribute__((noreturn)) void fail(const char *file, int line, const char *condition);

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void) {                                    \
        add_test(__FILE__, #name, name);                                                           \
    }                                                                                              \
    static void name(void)

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define CHECK_OK(error) CHECK((error) == SWCO_OK)

/* Creates a coroutine on `shared`, or on a private stack if that is NULL. */
swco *spawn(swco_entry entry, void *arg, swco_shared *shared);
swco_shared *new_pool(size_t count);
/* These check that the switch succeeds, and return its value. */
void *resume(swco *co, void *value);
void *yield(void *value);

/* Entries. The second yields an address near the top of its stack, again and again. */
void return_at_once(void *arg);
void yield_stack_address(void *arg);
/* Runs and destroys a yield_stack_address coroutine. */
char *stack_address_of(swco *co);
bool is_mapped(const char *address);

#ifdef __cplusplus
}
#endif

#endif
