/* The linker routes the library's allocations through the wrappers here. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "check.h"
#include "walk.h"

/* Calls succeed until `grace` runs out; then `failure_percent` of them fail. */
static _Thread_local int grace, failure_percent;
static _Thread_local unsigned seed;
static _Thread_local long blocks, mappings;

static bool fails(void) {
    if (failure_percent == 0 || grace-- > 0 || rand_r(&seed) % 100 >= failure_percent) {
        return false;
    }
    errno = ENOMEM;
    return true;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
/* With 64-bit file offsets, libc's header renames mmap. */
#if _FILE_OFFSET_BITS == 64
#define __real_mmap __real_mmap64
#define __wrap_mmap __wrap_mmap64
#endif

__typeof__(malloc) __real_malloc;
__typeof__(calloc) __real_calloc;
__typeof__(free) __real_free;
__typeof__(mmap) __real_mmap;
__typeof__(munmap) __real_munmap;
__typeof__(mprotect) __real_mprotect;
__typeof__(madvise) __real_madvise;

void *__wrap_malloc(size_t size) {
    return fails() ? NULL : (blocks++, __real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
    return fails() ? NULL : (blocks++, __real_calloc(count, size));
}

void __wrap_free(void *block) {
    blocks -= block != NULL;
    __real_free(block);
}

void *__wrap_mmap(void *at, size_t size, int access, int flags, int fd, off_t offset) {
    return fails() ? MAP_FAILED : (mappings++, __real_mmap(at, size, access, flags, fd, offset));
}

int __wrap_munmap(void *at, size_t size) {
    mappings--;
    return __real_munmap(at, size);
}

int __wrap_mprotect(void *at, size_t size, int access) {
    return fails() ? -1 : __real_mprotect(at, size, access);
}

int __wrap_madvise(void *at, size_t size, int advice) {
    return fails() ? -1 : __real_madvise(at, size, advice);
}
// NOLINTEND(bugprone-reserved-identifier)

static swco_error create_and_destroy_private(void) {
    swco *co = NULL;
    swco_error error = swco_create(&co, return_at_once, NULL, 0);
    CHECK((co == NULL) == (error != SWCO_OK));
    CHECK_OK(swco_destroy(co));
    return error;
}

static swco_error create_and_destroy_pool(void) {
    swco_shared *shared = NULL;
    swco_error error = swco_shared_create(&shared, 2, 0);
    CHECK((shared == NULL) == (error != SWCO_OK));
    CHECK_OK(swco_shared_destroy(shared));
    return error;
}

static void check_nothing_is_held(void) {
    failure_percent = 0;
    swco_trim();
    CHECK(blocks == 0 && mappings == 0);
}

/* Returns how many calls had to succeed. */
static int fail_from_each_call_on(swco_error (*attempt)(void)) {
    for (int successes = 0;; successes++) {
        grace = successes;
        failure_percent = 100;
        swco_error error = attempt();
        check_nothing_is_held();
        if (error == SWCO_OK) {
            return successes;
        }
        CHECK(error == SWCO_ERROR_MEMORY);
    }
}

TEST(creation_needs_a_record_a_mapping_and_a_guard) {
    CHECK(fail_from_each_call_on(create_and_destroy_private) >= 3);
    CHECK(fail_from_each_call_on(create_and_destroy_pool) >= 7);
}

static void fail_half_of_all_calls(void) {
    grace = 0;
    failure_percent = 50;
}

TEST(a_refused_switch_harms_nothing_and_finishing_always_works) {
    CHECK(walk(2, 40000, fail_half_of_all_calls) > 1000);
    check_nothing_is_held();
}
