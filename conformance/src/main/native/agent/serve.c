/* The supervisor's call-backs: runs a plan in each of its lanes. */
#include "adapter.h"
#include "memory.h"
#include "session.h"

#include <malloc.h>
#include <unistd.h>

enum { KEPT_HEAP_BYTES = 32 << 20 };

static pthread_barrier_t lanes_ready;

word sca_features(void) {
    return sca_adapter_functions();
}

void sca_prepare(const word *request) {
    const struct sca_plan *plan = (const struct sca_plan *)request;
    /* Giving each freed stack back to the kernel would be too slow. */
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_HEAP_BYTES);
    /* Or a child could find the heap locked by one of the subject's own threads. */
    int error = pthread_atfork(sca_lock_memory, sca_unlock_memory, sca_unlock_memory);
    if (error != 0) {
        sca_fail("register a fork handler", error);
    }
    sca_memory_watch = plan->watch;
    sca_simulate_page_size(plan->page_size);
    sca_fail_nth_call(plan->failing_call);
    if (plan->watch & SCA_WATCH_PROCESS) {
        sca_block_a_signal();
    }
    if (&__asan_option_detect_stack_use_after_return != NULL) {
        __asan_option_detect_stack_use_after_return = (plan->watch & SCA_WATCH_FAKE_STACKS) != 0;
    }
}

static void *run_lane(void *data) {
    struct sca_session *session = data;
    sca_join_interleaving(session->lane);
    pthread_barrier_wait(&lanes_ready);
    sca_run_new_root(session, 0);
    return NULL;
}

void sca_serve(const word *request) {
    const struct sca_plan *plan = (const struct sca_plan *)request;
    static bool began;
    static void *main_context;
    if (!began) {
        began = true;
        main_context = sca_begin_thread();
    }
    pthread_t lanes[SCA_LANES] = {0};
    pthread_barrier_init(&lanes_ready, NULL, (unsigned)plan->lanes);
    sca_prepare_interleaving(plan);
    struct sca_session *first = sca_begin_session(plan, 0, sca_interpret);
    for (unsigned lane = 1; lane < plan->lanes; lane++) {
        lanes[lane] = sca_start_thread(run_lane, sca_begin_session(plan, lane, sca_interpret));
    }
    pthread_barrier_wait(&lanes_ready);
    sca_begin_interleaving();
    sca_run_root(first, 0, main_context);
    if (first->is_forked_child) {
        _exit(SCA_CHILD_FINISHED);
    }
    sca_end_interleaving();
    for (unsigned lane = 1; lane < plan->lanes; lane++) {
        pthread_join(lanes[lane], NULL);
    }
    pthread_barrier_destroy(&lanes_ready);
    if (sca_watches(first, SCA_WATCH_BOUNDS)) {
        sca_check_heap(SCA_WIDE_FENCE_BYTES);
        sca_check_mappings(SCA_WIDE_FENCE_BYTES);
    }
    sca_release_freed();
    SCA_OBSERVE(first, SCA_ENDED, sca_heap_bytes(), sca_mapped_bytes(), sca_shadow_bytes);
}
