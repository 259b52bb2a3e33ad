#include "saved.h"

#include <stdlib.h>

bool swco_saved_reserve(swco *co) {
    size_t size = swco_live_size(co);
    if (swco_saved_suits(co->saved, size)) {
        return true;
    }
    size_t shift_room = size < SWCO_LONG_COPY ? 0 : SWCO_CACHE_LINE;
    struct swco_saved *saved = malloc(sizeof *saved + size + shift_room);
    if (!saved) {
        return co->saved && size <= co->saved->capacity; /* shrinking can wait */
    }
    saved->capacity = (uint32_t)size;
    free(co->saved);
    co->saved = saved;
    return true;
}
