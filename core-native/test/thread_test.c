#include <pthread.h>

#include "check.h"
#include "walk.h"

static void *on_new_thread(void *(*run)(void *), void *arg) {
    pthread_t thread;
    void *result = NULL;
    CHECK(pthread_create(&thread, NULL, run, arg) == 0);
    CHECK(pthread_join(thread, &result) == 0);
    return result;
}

static void *take_a_walk(void *seed) {
    CHECK(walk(*(unsigned *)seed, 3000, NULL) == 0);
    return NULL;
}

TEST(threads_are_independent) {
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    unsigned seeds[THREADS] = {11, 12, 13, 14};
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_create(&threads[i], NULL, take_a_walk, &seeds[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++) {
        CHECK(pthread_join(threads[i], NULL) == 0);
    }
}

static void check_is_foreign(swco *co) {
    CHECK(swco_resume(co, NULL).error == SWCO_ERROR_THREAD);
    CHECK(swco_destroy(co) == SWCO_ERROR_THREAD);
    swco_shared *shared = swco_data(co);
    CHECK(swco_create_shared(&co, return_at_once, NULL, shared) == SWCO_ERROR_THREAD);
    CHECK(swco_shared_destroy(shared) == SWCO_ERROR_THREAD);
}

static void *meddle(void *co) {
    CHECK(swco_current() == NULL);
    CHECK(swco_yield(NULL).error == SWCO_ERROR_NO_COROUTINE);
    check_is_foreign(co);
    CHECK_OK(swco_destroy(spawn(return_at_once, NULL, NULL)));
    check_is_foreign(co);
    return NULL;
}

TEST(another_thread_is_refused) {
    swco_shared *shared = new_pool(1);
    swco *co = spawn(yield_stack_address, NULL, shared);
    swco_set_data(co, shared);
    char *address = resume(co, NULL);
    on_new_thread(meddle, co);
    CHECK(stack_address_of(co) == address);
    CHECK_OK(swco_shared_destroy(shared));
}

static void *leave_a_spare(void *arg) {
    (void)arg;
    char *address = stack_address_of(spawn(yield_stack_address, NULL, NULL));
    CHECK(is_mapped(address));
    return address;
}

TEST(thread_exit_frees_the_spares) {
    CHECK(!is_mapped(on_new_thread(leave_a_spare, NULL)));
}

static void destroy_late(void *co) {
    CHECK_OK(swco_destroy(co));
}

static void *leave_to_a_destructor(void *key) {
    swco *co = spawn(yield_stack_address, NULL, NULL);
    leave_a_spare(NULL);
    CHECK(pthread_setspecific(*(pthread_key_t *)key, co) == 0);
    return resume(co, NULL);
}

TEST(a_destructor_after_the_librarys_own_leaks_nothing) {
    leave_a_spare(NULL); /* so that the library's key is the older one */
    pthread_key_t key;
    CHECK(pthread_key_create(&key, destroy_late) == 0);
    CHECK(!is_mapped(on_new_thread(leave_to_a_destructor, &key)));
    pthread_key_delete(key);
}
