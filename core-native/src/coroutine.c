/* Creating, inspecting and destroying coroutines. */
#include "coroutine.h"

#include <pthread.h>

#include "extras.h"
#include "jump.h"
#include "private.h"
#include "shared.h"

/* Stands in for the root until a thread starts, so that `current` is never NULL. */
static swco unstarted_root;

/* `used`, because link-time optimisation does not see the assembly that names it. */
__thread struct swco_thread_record swco_thread __attribute__((tls_model("initial-exec"), used)) = {
    .current = &unstarted_root, .exceptions = &swco_never_empty};

/* The code outside any coroutine. */
static SWCO_PER_THREAD struct swco_with_extras thread_root;
static SWCO_PER_THREAD struct swco_stack root_stack;

/* An atomic add would link libgcc's helper on AArch64, and with it lose the BTI note. */
static uintptr_t new_thread_id(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static uintptr_t next_id = SWCO_FIRST_THREAD_ID;
    pthread_mutex_lock(&lock);
    uintptr_t id = next_id;
    next_id = id == UINTPTR_MAX ? SWCO_FIRST_THREAD_ID : id + 2; /* 32 bits can run out */
    pthread_mutex_unlock(&lock);
    return id;
}

uintptr_t swco_thread_start(void) {
    if (swco_thread.id == 0) {
        swco *root = &thread_root.co;
        root->stack = &root_stack;
        root->stack->occupant = root;
        swco_thread.current = root;
        swco_thread.id = new_thread_id();
    }
    return swco_thread.id;
}

static void give_back(swco *co) {
    if (co->stack->pool) {
        swco_shared_give_back(co);
    } else {
        swco_private_give_back(co);
    }
}

static swco_error hand_out(swco **out, swco *co, swco_entry entry, void *arg) {
    if (!co) {
        return SWCO_ERROR_MEMORY;
    }
    *co = (swco){.arg = arg, .link.mark = SWCO_MARK_NEW, .stack = co->stack, .entry = entry};
    if (co->stack->watched && !swco_extras_create(swco_extras_of(co), co->stack->span)) {
        give_back(co);
        return SWCO_ERROR_MEMORY;
    }
    *out = co;
    return SWCO_OK;
}

swco_error swco_create(swco **out, swco_entry entry, void *arg, size_t stack_size) {
    if (!out || !entry || stack_size > SWCO_MAX_STACK_SIZE) {
        return SWCO_ERROR_ARGUMENT;
    }
    swco *co = swco_private_take(stack_size ? stack_size : SWCO_DEFAULT_STACK_SIZE);
    return hand_out(out, co, entry, arg);
}

swco_error swco_create_shared(swco **out, swco_entry entry, void *arg, swco_shared *shared) {
    if (!out || !entry || !shared) {
        return SWCO_ERROR_ARGUMENT;
    }
    if (shared->relay_stack.thread_id != swco_thread.id) {
        return SWCO_ERROR_THREAD;
    }
    return hand_out(out, swco_shared_take(shared), entry, arg);
}

swco_error swco_destroy(swco *co) {
    if (!co) {
        return SWCO_OK;
    }
    if (co->stack->thread_id != swco_thread.id) {
        return SWCO_ERROR_THREAD;
    }
    if (swco_is_active(co->link)) {
        return SWCO_ERROR_ACTIVE;
    }
    if (co->stack->occupant == co) {
        co->stack->occupant = NULL;
    }
    if (co->stack->watched) {
        swco_extras_destroy(swco_extras_of(co), co->stack->span);
    }
    give_back(co);
    return SWCO_OK;
}

swco *swco_current(void) {
    return swco_thread.current->link.resumer ? swco_thread.current : NULL;
}

swco_state swco_status(const swco *co) {
    if (swco_is_active(co->link)) {
        return co == swco_thread.current ? SWCO_RUNNING : SWCO_WAITING;
    }
    switch (co->link.mark) {
    case SWCO_MARK_NEW:
        return SWCO_NEW;
    case SWCO_MARK_FINISHED:
        return SWCO_FINISHED;
    default:
        return SWCO_SUSPENDED;
    }
}

void *swco_data(const swco *co) {
    return co->data;
}

void swco_set_data(swco *co, void *data) {
    co->data = data;
}
