/* Finds what lies below the running coroutine's stack, first without changing a byte. Only memory
 * that seems to be the stack's own is then really overwritten. */
#include "memory.h"
#include "session.h"

#include <sys/syscall.h>
#include <unistd.h>

/* The order is that of Observation.Floor.Kind in the harness. */
enum floor_kind { GUARD, HEAP_EDGE, MAPPING_EDGE, DATA_EDGE, HOLE, NEIGHBOUR, RECORD, NOTHING };

enum {
    SMALLEST_PAGE = 4096,
    OWN_FRAMES_BYTES = 1024,
    MOST_SEARCHED_BYTES = 64 << 20,
    MOST_GUARD_BYTES = 1 << 20,
};

struct floor {
    enum floor_kind kind;
    word address; /* the lowest byte that can be the stack's */
    word owner;
};

struct descent {
    word from, to;
};

extern char __data_start[], _end[];

static void touch_downwards(void *data) {
    const struct descent *descent = data;
    for (word page = descent->from; page >= descent->to; page -= SMALLEST_PAGE) {
        volatile char *byte = (volatile char *)page;
        *byte = *byte;
    }
}

static bool is_mapped(word page) {
    word start = page & ~(word)(sca_page_size() - 1);
    return syscall(SYS_msync, start, 1, 0) == 0;
}

/* Where the allocation that holds `sp` begins: what lies below is someone else's, guard or not. */
static struct floor allocation_edge(word sp) {
    struct sca_region block = sca_block_at(sp);
    struct sca_region mapping = sca_mapping_at(sp);
    struct sca_region data = {(word)__data_start, (word)_end - (word)__data_start, 0};
    return block.size != 0          ? (struct floor){HEAP_EDGE, block.start, 0}
           : mapping.size != 0      ? (struct floor){MAPPING_EDGE, mapping.start, 0}
           : sca_contains(data, sp) ? (struct floor){DATA_EDGE, data.start, 0}
                                    : (struct floor){NOTHING, sp - MOST_SEARCHED_BYTES, 0};
}

static struct floor find_floor(const struct sca_session *session, word id, word sp, word edge,
                               enum floor_kind edge_kind) {
    struct floor floor = {edge_kind, edge, 0};
    word fault = 0;
    struct descent descent = {sp & ~(word)(SMALLEST_PAGE - 1), edge};
    if (!sca_survives(touch_downwards, &descent, &fault)) {
        floor = (struct floor){is_mapped(fault) ? GUARD : HOLE, fault + SMALLEST_PAGE, 0};
    }
    const struct sca_actor *self = &session->actors[id];
    for (word i = SCA_ROOTS; i < session->actor_count; i++) {
        const struct sca_actor *other = &session->actors[i];
        bool same_stack = i == id || (self->shared != SCA_NONE && other->shared == self->shared);
        if (!same_stack && floor.address <= other->top && other->top < sp) {
            floor = (struct floor){NEIGHBOUR, other->top, i};
        }
        if (floor.address <= (word)other->handle && (word)other->handle < sp) {
            floor = (struct floor){RECORD, (word)other->handle, i};
        }
    }
    return floor;
}

static word measure_guard(word floor, word edge) {
    word bytes = 0;
    for (word fault = 0; bytes < MOST_GUARD_BYTES; bytes += SMALLEST_PAGE) {
        word page = floor - bytes - SMALLEST_PAGE;
        if (page < edge || sca_survives(touch_downwards, &(struct descent){page, page}, &fault) ||
            !is_mapped(page)) {
            break;
        }
    }
    return bytes;
}

void sca_probe_floor(struct sca_session *session) {
    const struct sca_step *step = sca_step_of(session);
    word top = session->actors[step->actor].top;
    word sp = (word)__builtin_frame_address(0) - OWN_FRAMES_BYTES;
    sca_catch_crashes(); /* The subject may have put in a handler of its own. */
    struct floor edge = allocation_edge(sp);
    struct floor floor = find_floor(session, step->actor, sp, edge.address, edge.kind);
    bool measured = floor.kind == GUARD && sca_watches(session, SCA_WATCH_GUARD_SIZE);
    SCA_OBSERVE(session, SCA_FLOOR, floor.kind, top - floor.address, floor.owner,
                measured ? measure_guard(floor.address, edge.address) : 0);
    word lowest = step->operation == SCA_FILL ? top - step->size : floor.address;
    if (step->operation == SCA_FILL ? lowest >= floor.address : floor.kind == GUARD) {
        sca_fill(lowest, lowest < sp ? sp - lowest : 0, SCA_JUNK_FILL);
    }
}
