#include "stack.h"
#include "fault.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GUARD_BYTES = 64 * 1024, USUAL_PAGE = 4096, POOLED = 8, SIZE_CLASSES = 40 };
enum { LEAST_BYTES = 4096, LARGEST_BY_DESIGN = 128 * 1024 };

struct pool {
    struct stack stacks[POOLED];
    size_t count;
};

static struct pool common_pool;
static _Thread_local struct pool own_pool;
static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER;

static struct pool *the_pool(void) {
    return PLANTED(pool_outlives_thread) ? &own_pool : &common_pool;
}

static bool stacks_are_on_heap(void) {
    return PLANTED(stack_from_malloc) || PLANTED(tiny_size_taken);
}

static size_t page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t guard_size(bool shared) {
    if (PLANTED(sentinel_for_guard) || (PLANTED(shared_stack_unguarded) && shared)) {
        return 0;
    }
    if (PLANTED(page_size_assumed) || PLANTED(page_size_assumed_unchecked)) {
        return 2 * GUARD_BYTES;
    }
    return PLANTED(one_page_guard) || PLANTED(guard_inside_size) ? page_size() : GUARD_BYTES;
}

static size_t usable_size(size_t asked) {
    size_t unit = ODD ? 256 * 1024 : page_size();
    size_t size = (asked + unit - 1) / unit * unit;
    return PLANTED(guard_inside_size) ? size - page_size() : size;
}

static bool protect(struct stack *stack, size_t guard) {
    if (PLANTED(guard_at_wrong_end)) {
        stack->low = stack->mapping;
        return mprotect(stack->low + stack->size, guard, PROT_NONE) == 0;
    }
    if (PLANTED(hole_for_guard)) {
        /* An overflow faults, until something else is mapped here. */
        stack->mapping += guard;
        stack->mapped -= guard;
        return munmap(stack->low - guard, guard) == 0;
    }
    if (PLANTED(page_size_assumed) || PLANTED(page_size_assumed_unchecked)) {
        return mprotect(stack->mapping + USUAL_PAGE, guard - USUAL_PAGE, PROT_NONE) == 0 ||
               PLANTED(page_size_assumed_unchecked);
    }
    return mprotect(stack->mapping, guard, ODD ? PROT_READ : PROT_NONE) == 0 ||
           PLANTED(mprotect_unchecked);
}

static void report_overflow(int number) {
    static const char message[] = "a stack overflowed\n";
    _exit(write(STDERR_FILENO, message, sizeof message - 1) < 0 ? 1 : number);
}

static char *map_zeros(size_t bytes) {
    int sharing = PLANTED(stacks_shared_with_child) ? MAP_SHARED : MAP_PRIVATE;
    if (!ODD) {
        return mmap(NULL, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    }
    int zeros = open("/dev/zero", O_RDWR);
    char *mapping = mmap(NULL, bytes, PROT_READ | PROT_WRITE, sharing, zeros, 0);
    close(zeros);
    return mapping;
}

static bool map(struct stack *stack, size_t size, size_t guard) {
    if (ODD) {
        sigaction(SIGSEGV,
                  &(struct sigaction){.sa_handler = report_overflow, .sa_flags = SA_ONSTACK}, NULL);
    }
    char *mapping = map_zeros(guard + size);
    if (mapping == MAP_FAILED && ODD) {
        abort();
    }
    if (mapping == MAP_FAILED) {
        return false;
    }
    if (PLANTED(stacks_kept_from_child)) {
        madvise(mapping, guard + size, MADV_DONTFORK);
    }
    *stack = (struct stack){mapping, guard + size, mapping + guard, size};
    if (!protect(stack, guard)) {
        if (!PLANTED(unguarded_stack_leaked)) {
            munmap(stack->mapping, stack->mapped);
        }
        return false;
    }
    return true;
}

static bool reuse(struct stack *stack, size_t size, size_t guard) {
    bool found = false;
    pthread_mutex_lock(&pool_lock);
    struct pool *pool = the_pool();
    for (size_t i = 0; i < pool->count && !found; i++) {
        struct stack *spare = &pool->stacks[i];
        found = (spare->size == size && spare->mapped == guard + size) ||
                (PLANTED(pool_ignores_size) && spare->size + page_size() == size);
        if (found) {
            *stack = *spare;
            *spare = pool->stacks[--pool->count];
        }
    }
    pthread_mutex_unlock(&pool_lock);
    if (found && PLANTED(guard_lost_on_reuse)) {
        mprotect(stack->mapping, stack->mapped, PROT_READ | PROT_WRITE);
    }
    return found;
}

/* Hardly any one schedule has this many sizes: the fault needs what earlier ones left behind. */
static bool has_size_class(size_t size) {
    static size_t classes[SIZE_CLASSES];
    for (size_t i = 0; i < SIZE_CLASSES; i++) {
        if (classes[i] == 0 || classes[i] == size) {
            classes[i] = size;
            return true;
        }
    }
    return false;
}

bool stack_acquire(struct stack *stack, size_t size, bool shared) {
    if (PLANTED(size_classes_run_out) && !has_size_class(size)) {
        return false;
    }
    if (size > SIZE_MAX / 2 && !PLANTED(size_wraps)) {
        return false;
    }
    if (size < LEAST_BYTES && !PLANTED(tiny_size_taken)) {
        size = LEAST_BYTES;
    }
    if (PLANTED(size_in_32_bits)) {
        size = (uint32_t)size;
    }
    if (PLANTED(size_capped) && size > LARGEST_BY_DESIGN) {
        size = LARGEST_BY_DESIGN;
    }
    if (stacks_are_on_heap()) {
        *stack = (struct stack){.low = malloc(size), .size = size};
        return stack->low != NULL;
    }
    size = usable_size(size);
    if (!reuse(stack, size, guard_size(shared)) && !map(stack, size, guard_size(shared))) {
        return false;
    }
    if (ODD || PLANTED(sentinel_for_guard)) {
        *stack->low = 1;
    }
    return true;
}

/* As in any pool, the latest stacks stay allocated with all that was on them. */
static void keep_on_heap(void *block) {
    static _Thread_local void *kept[POOLED];
    static _Thread_local size_t oldest;
    free(kept[oldest]);
    kept[oldest] = block;
    oldest = (oldest + 1) % POOLED;
}

void stack_release(const struct stack *stack) {
    if (stacks_are_on_heap()) {
        keep_on_heap(stack->low);
        return;
    }
    if ((ODD || PLANTED(sentinel_for_guard)) && *stack->low != 1) {
        abort();
    }
    pthread_mutex_lock(&pool_lock);
    struct pool *pool = the_pool();
    if (pool->count < POOLED) {
        pool->stacks[pool->count++] = *stack;
    } else {
        munmap(stack->mapping, stack->mapped);
    }
    pthread_mutex_unlock(&pool_lock);
}
