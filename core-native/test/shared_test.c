#include "check.h"
#include "walk.h"

TEST(binding_is_round_robin) {
    enum { STACKS = 3 };
    swco_shared *shared = new_pool(STACKS);
    char *addresses[2 * STACKS];
    for (int i = 0; i < 2 * STACKS; i++) {
        addresses[i] = stack_address_of(spawn(yield_stack_address, NULL, shared));
        for (int j = 0; j < i; j++) {
            CHECK((addresses[i] == addresses[j]) == (i - j == STACKS));
        }
    }
    CHECK_OK(swco_shared_destroy(shared));
}

TEST(a_pool_outlives_its_coroutines) {
    swco_shared *shared = new_pool(1);
    swco *unstarted = spawn(return_at_once, NULL, shared);
    char *address = stack_address_of(spawn(yield_stack_address, NULL, shared));
    CHECK(swco_shared_destroy(shared) == SWCO_ERROR_IN_USE);
    CHECK(is_mapped(address));
    CHECK_OK(swco_destroy(unstarted));
    CHECK_OK(swco_shared_destroy(shared));
    CHECK(!is_mapped(address));
}

TEST(an_evicted_coroutine_is_still_suspended) {
    swco_shared *shared = new_pool(1);
    swco *evicted = spawn(yield_stack_address, NULL, shared);
    char *address = resume(evicted, NULL);
    stack_address_of(spawn(yield_stack_address, NULL, shared));
    CHECK(swco_status(evicted) == SWCO_SUSPENDED);
    CHECK(stack_address_of(evicted) == address);
    CHECK_OK(swco_shared_destroy(shared));
}

TEST(frames_and_values_survive_a_random_walk) {
    CHECK(walk(1, 20000, NULL) == 0);
}
