/* Takes memory, descriptors or epoll's watches away for one call of the library. */
#include "runtime.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The first half of the refusals may fill a pool or a cache. */
enum { REFUSALS = 64 };

static struct rlimit usual_limit;
static bool limit_is_lowered;
static struct spawn_attempt {
    int result, runs;
    int64_t leaked;
} attempts[SCA_LACKS];

bool sca_can_lack(int64_t lack) {
    void *(*volatile allocate)(size_t) = malloc;
    sca_fail_allocation(1);
    void *block = allocate(1);
    sca_fail_allocation(0);
    bool failed = block == NULL;
    free(block);
    return failed || lack == SCA_NO_DESCRIPTORS || lack == SCA_NO_WATCHES;
}

void sca_begin_shortage(int64_t lack) {
    if (lack == SCA_NO_WATCHES) {
        sca_refuse_watches(true);
        return;
    }
    if (lack != SCA_NO_DESCRIPTORS) {
        sca_fail_allocation((unsigned)lack);
        return;
    }
    int lowest_free = (int)syscall(SYS_eventfd2, 0, 0);
    if (lowest_free < 0 || getrlimit(RLIMIT_NOFILE, &usual_limit) != 0 ||
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)lowest_free, usual_limit.rlim_max})) {
        sca_fail("lower the limit on descriptors", errno);
    }
    syscall(SYS_close, lowest_free);
    limit_is_lowered = true;
}

void sca_end_shortage(void) {
    sca_fail_allocation(0);
    sca_refuse_watches(false);
    if (limit_is_lowered) {
        setrlimit(RLIMIT_NOFILE, &usual_limit);
        limit_is_lowered = false;
    }
}

static void count_run(void *attempt) {
    ((struct spawn_attempt *)attempt)->runs++;
}

void sca_spawn_lacking(int64_t lack) {
    struct spawn_attempt *attempt = &attempts[lack];
    *attempt = (struct spawn_attempt){.result = -1};
    int64_t halfway = 0;
    for (int refusals = 0; refusals < REFUSALS && attempt->result == -1; refusals++) {
        halfway = refusals == REFUSALS / 2 ? sca_heap_in_use() : halfway;
        sca_begin_shortage(lack);
        attempt->result = sc_spawn(count_run, attempt);
        sca_end_shortage();
    }
    if (attempt->result == -1) {
        attempt->leaked = (sca_heap_in_use() - halfway) / (REFUSALS / 2);
    } else {
        sc_run();
    }
}

/* The value is what sc_spawn last returned. The detail is how often its task ran, and above that
 * the bytes that each refusal leaked. */
struct sca_result sca_spawn_lacking_result(int64_t lack) {
    const struct spawn_attempt *attempt = &attempts[lack];
    int64_t leaked = attempt->leaked > 0 ? attempt->leaked : 0;
    return (struct sca_result){.value = attempt->result, .detail = attempt->runs | leaked << 16};
}
