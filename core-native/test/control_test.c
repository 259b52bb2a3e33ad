#include <string.h>

#include "check.h"

static char first, second, third;

static void exchange(void *arg) {
    CHECK(yield(arg) == &second);
    CHECK(yield(&third) == NULL);
}

TEST(values_pass_each_way) {
    swco *co = spawn(exchange, &first, NULL);
    CHECK(resume(co, &third) == &first);
    CHECK(resume(co, &second) == &third);
    CHECK(resume(co, NULL) == NULL);
    CHECK_OK(swco_destroy(co));
}

static void inspect_resumer(void *resumer) {
    CHECK(swco_status(resumer) == SWCO_WAITING);
    CHECK(swco_status(swco_current()) == SWCO_RUNNING);
    CHECK(swco_resume(resumer, NULL).error == SWCO_ERROR_ACTIVE);
    CHECK(swco_transfer(resumer, NULL).error == SWCO_ERROR_ACTIVE);
    CHECK(swco_destroy(resumer) == SWCO_ERROR_ACTIVE);
}

static void inspect_self(void *arg) {
    (void)arg;
    swco *self = swco_current();
    CHECK(swco_data(self) == &first);
    CHECK(swco_resume(self, NULL).error == SWCO_ERROR_ACTIVE);
    CHECK(swco_transfer(self, NULL).error == SWCO_ERROR_ACTIVE);
    CHECK(swco_transfer(NULL, NULL).error == SWCO_ERROR_ARGUMENT);
    CHECK(swco_destroy(self) == SWCO_ERROR_ACTIVE);
    swco *child = spawn(inspect_resumer, self, NULL);
    resume(child, NULL);
    CHECK(swco_transfer(child, NULL).error == SWCO_ERROR_FINISHED);
    CHECK_OK(swco_destroy(child));
    yield(swco_current());
}

TEST(status_follows_a_life_and_misuse_harms_nothing) {
    swco *co = spawn(inspect_self, NULL, NULL);
    swco_set_data(co, &first);
    CHECK(swco_status(co) == SWCO_NEW);
    CHECK(swco_yield(NULL).error == SWCO_ERROR_NO_COROUTINE);
    CHECK(swco_transfer(co, NULL).error == SWCO_ERROR_NO_COROUTINE);
    CHECK(resume(co, NULL) == co);
    CHECK(swco_status(co) == SWCO_SUSPENDED);
    CHECK(swco_current() == NULL);
    resume(co, NULL);
    CHECK(swco_resume(co, NULL).error == SWCO_ERROR_FINISHED);
    CHECK(swco_status(co) == SWCO_FINISHED);
    CHECK_OK(swco_destroy(co));
}

TEST(a_reused_record_starts_afresh) {
    swco *co = spawn(yield_stack_address, NULL, NULL);
    swco_set_data(co, &first);
    stack_address_of(co);
    co = spawn(exchange, &first, NULL);
    CHECK(swco_data(co) == NULL && swco_status(co) == SWCO_NEW);
    CHECK(resume(co, NULL) == &first);
    CHECK_OK(swco_destroy(co));
}

TEST(bad_arguments_are_refused) {
    swco *co = NULL;
    swco_shared *shared = NULL;
    CHECK(swco_create(NULL, return_at_once, NULL, 0) == SWCO_ERROR_ARGUMENT);
    CHECK(swco_create(&co, NULL, NULL, 0) == SWCO_ERROR_ARGUMENT);
    CHECK(swco_create(&co, return_at_once, NULL, SWCO_MAX_STACK_SIZE + 1) == SWCO_ERROR_ARGUMENT);
    CHECK(swco_create_shared(&co, return_at_once, NULL, NULL) == SWCO_ERROR_ARGUMENT);
    CHECK(swco_shared_create(NULL, 1, 0) == SWCO_ERROR_ARGUMENT);
    CHECK(swco_shared_create(&shared, 0, 0) == SWCO_ERROR_ARGUMENT);
    CHECK(swco_shared_create(&shared, SIZE_MAX, 0) == SWCO_ERROR_ARGUMENT);
    CHECK(swco_shared_create(&shared, 1, SIZE_MAX) == SWCO_ERROR_ARGUMENT);
    CHECK(swco_resume(NULL, NULL).error == SWCO_ERROR_ARGUMENT);
    CHECK(co == NULL && shared == NULL);
    CHECK_OK(swco_destroy(NULL));
    CHECK_OK(swco_shared_destroy(NULL));
}

TEST(each_error_has_its_own_text) {
    for (int a = SWCO_OK; a <= SWCO_ERROR_IN_USE; a++) {
        for (int b = a + 1; b <= SWCO_ERROR_IN_USE + 1; b++) {
            CHECK(strcmp(swco_strerror(a), swco_strerror(b)) != 0);
        }
    }
}

static void hand_over(void *other) {
    CHECK(swco_transfer(other, &second).value == &first);
}

TEST(transfer_hands_over_the_resumer_and_a_value) {
    swco *other = spawn(exchange, NULL, NULL);
    swco *co = spawn(hand_over, other, NULL);
    resume(other, NULL);
    CHECK(resume(co, NULL) == &third);
    CHECK(swco_status(co) == SWCO_SUSPENDED && swco_status(other) == SWCO_SUSPENDED);
    resume(co, &first);
    CHECK(swco_status(co) == SWCO_FINISHED);
    CHECK_OK(swco_destroy(co));
    CHECK_OK(swco_destroy(other));
}

static int depth;

static void nest(void *shared) {
    volatile int level = ++depth;
    if (level < 2000) {
        swco *child = spawn(nest, shared, shared);
        resume(child, NULL);
        CHECK_OK(swco_destroy(child));
    }
    CHECK(level == depth--);
}

TEST(nesting_has_no_fixed_depth) {
    swco_shared *shared = new_pool(3);
    swco *co = spawn(nest, shared, shared);
    resume(co, NULL);
    CHECK(depth == 0 && swco_status(co) == SWCO_FINISHED);
    CHECK_OK(swco_destroy(co));
    CHECK_OK(swco_shared_destroy(shared));
}
