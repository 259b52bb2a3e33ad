/* Single-stepping for CPUs with no trap flag: traps patched over whatever may run next. */
#include "probe.h"

#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_TRAP_BYTES = 4, REMEMBERED_PAGES = 64 };

static struct {
    word address;
    unsigned char original[MOST_TRAP_BYTES];
} placed[SCA_MOST_SUCCESSORS];
static size_t placed_count, trap_bytes;

/* Fails where there is no code; the jump there then faults by itself. */
static bool make_writable(word address) {
    static word writable[REMEMBERED_PAGES];
    static word page_size;
    if (page_size == 0) {
        page_size = getauxval(AT_PAGESZ);
    }
    word page = address & ~(page_size - 1);
    word *known = &writable[page / page_size % REMEMBERED_PAGES];
    if (*known != page &&
        syscall(SYS_mprotect, page, page_size, PROT_READ | PROT_WRITE | PROT_EXEC) == 0) {
        *known = page;
    }
    return page != 0 && *known == page;
}

/* Not memcpy, which may be the very code that holds a trap. */
static void copy(volatile unsigned char *to, const volatile unsigned char *from) {
    for (size_t i = 0; i < trap_bytes; i++) {
        to[i] = from[i];
    }
}

static void patch(word address, const unsigned char *bytes) {
    copy((unsigned char *)address, bytes);
    __builtin___clear_cache((char *)address, (char *)address + trap_bytes);
}

void sca_place_breakpoints(const word *addresses, size_t count, const void *trap, size_t bytes) {
    trap_bytes = bytes;
    for (size_t i = 0; i < count; i++) {
        if (make_writable(addresses[i])) {
            placed[placed_count].address = addresses[i];
            copy(placed[placed_count++].original, (const unsigned char *)addresses[i]);
        }
    }
    for (size_t i = 0; i < placed_count; i++) {
        patch(placed[i].address, trap);
    }
}

void sca_remove_breakpoints(void) {
    while (placed_count > 0) {
        placed_count--;
        patch(placed[placed_count].address, placed[placed_count].original);
    }
}
