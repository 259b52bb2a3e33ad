/* Finds what lies below the running coroutine's stack, first without changing a byte. Only memory
 * that seems to be the stack's own is then really overwritten. */
#include "memory.h"
#include "session.h"

#include <sys/syscall.h>
#include <unistd.h>

enum {
    SMALLEST_PAGE = 4096,
    OWN_FRAMES_BYTES = 1536,
    MOST_SEARCHED_BYTES = 64 << 20,
    MOST_GUARD_BYTES = 1 << 20,
};

struct limit {
    enum sca_boundary kind;
    uintptr_t address; /* the lowest byte that can be the stack's */
    word owner;
};

struct descent {
    uintptr_t from, to;
};

extern char __data_start[], _end[];

static void touch_downwards(void *data) {
    const struct descent *descent = data;
    for (uintptr_t page = descent->from; page >= descent->to; page -= SMALLEST_PAGE) {
        volatile char *byte = (volatile char *)page;
        *byte = *byte;
    }
}

static bool is_mapped(uintptr_t page) {
    uintptr_t start = page & ~(uintptr_t)(sca_page_size() - 1);
    return syscall(SYS_msync, start, 1, 0) == 0;
}

/* Where the allocation that holds `sp` begins: what lies below is someone else's, guard or not. */
static struct limit allocation_edge(uintptr_t sp) {
    struct sca_region block = sca_block_at(sp);
    struct sca_region mapping = sca_mapping_at(sp);
    struct sca_region data = {(uintptr_t)__data_start, (uintptr_t)_end - (uintptr_t)__data_start,
                              0};
    return block.size != 0     ? (struct limit){SCA_BOUNDARY_HEAP_EDGE, block.start, 0}
           : mapping.size != 0 ? (struct limit){SCA_BOUNDARY_MAPPING_EDGE, mapping.start, 0}
           : sca_contains(data, sp)
               ? (struct limit){SCA_BOUNDARY_DATA_EDGE, data.start, 0}
               : (struct limit){SCA_BOUNDARY_NOTHING, sp - MOST_SEARCHED_BYTES, 0};
}

static struct limit find_limit(const struct sca_session *session, word id, uintptr_t sp,
                               uintptr_t edge, enum sca_boundary edge_kind) {
    struct limit limit = {edge_kind, edge, 0};
    uintptr_t fault = 0;
    struct descent descent = {sp & ~(uintptr_t)(SMALLEST_PAGE - 1), edge};
    if (!sca_runs_without_fault(touch_downwards, &descent, &fault)) {
        limit = (struct limit){is_mapped(fault) ? SCA_BOUNDARY_GUARD : SCA_BOUNDARY_HOLE,
                               fault + SMALLEST_PAGE, 0};
    }
    const struct sca_actor *self = &session->actors[id];
    for (word i = SCA_ROOTS; i < session->actor_count; i++) {
        const struct sca_actor *other = &session->actors[i];
        bool same_stack = i == id || (self->shared != SCA_NONE && other->shared == self->shared);
        if (!same_stack && limit.address <= other->top && other->top < sp) {
            limit = (struct limit){SCA_BOUNDARY_NEIGHBOUR, other->top, i};
        }
        if (limit.address <= (uintptr_t)other->handle && (uintptr_t)other->handle < sp) {
            limit = (struct limit){SCA_BOUNDARY_RECORD, (uintptr_t)other->handle, i};
        }
    }
    return limit;
}

static uintptr_t measure_guard(uintptr_t limit, uintptr_t edge) {
    uintptr_t bytes = 0;
    for (uintptr_t fault = 0; bytes < MOST_GUARD_BYTES; bytes += SMALLEST_PAGE) {
        uintptr_t page = limit - bytes - SMALLEST_PAGE;
        if (page < edge ||
            sca_runs_without_fault(touch_downwards, &(struct descent){page, page}, &fault) ||
            !is_mapped(page)) {
            break;
        }
    }
    return bytes;
}

void sca_find_stack_limit(struct sca_session *session) {
    const struct sca_step *step = sca_step_of(session);
    size_t size = step->size;
    uintptr_t top = session->actors[step->actor].top;
    uintptr_t sp = (uintptr_t)__builtin_frame_address(0) - OWN_FRAMES_BYTES;
    struct limit edge = allocation_edge(sp);
    bool huge = step->operation == SCA_FILL && size > MOST_SEARCHED_BYTES;
    if (huge && sp - edge.address > MOST_SEARCHED_BYTES) {
        /* Too much to touch, so the size of the allocation must do. */
        SCA_OBSERVE(session, SCA_STACK_LIMIT, edge.kind, top - edge.address, 0, 0);
        return;
    }
    struct limit limit = find_limit(session, step->actor, sp, edge.address, edge.kind);
    if (huge && limit.kind == SCA_BOUNDARY_NOTHING) {
        return;
    }
    bool measured = limit.kind == SCA_BOUNDARY_GUARD && sca_watches(session, SCA_WATCH_GUARD_SIZE);
    SCA_OBSERVE(session, SCA_STACK_LIMIT, limit.kind, top - limit.address, limit.owner,
                measured ? measure_guard(limit.address, edge.address) : 0);
    uintptr_t lowest = step->operation == SCA_FILL ? top - size : limit.address;
    if (step->operation == SCA_FILL ? size <= top - limit.address
                                    : limit.kind == SCA_BOUNDARY_GUARD) {
        sca_fill(lowest, lowest < sp ? sp - lowest : 0, SCA_JUNK_FILL);
    }
}
