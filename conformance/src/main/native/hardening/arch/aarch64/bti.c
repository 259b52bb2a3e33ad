/* Guards the code of the program and of the subject's shared libraries. The loader would not, if
 * so much as a start-up file lacks the note. */
#include "../../control.h"
#include "supervisor.h"

#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Whether these are ready is up to the distribution, and their notes tell the loader. */
static bool belongs_to_toolchain(const char *path) {
    static const char *const prefixes[] = {
        "linux-vdso.", "ld-linux",    "libc.so",     "libm.so",      "libdl.so",
        "librt.so",    "libpthread.", "libgcc_s.so", "libatomic.so", "libstdc++.so"};
    const char *name = basename(path);
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

/* By system call, because the agent simulates the wrappers. */
static int guard_module(struct dl_phdr_info *module, size_t size, void *page_mask) {
    (void)size;
    if (belongs_to_toolchain(module->dlpi_name)) {
        return 0;
    }
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        word start = module->dlpi_addr + segment->p_vaddr;
        word page = start & *(const word *)page_mask;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
            syscall(SYS_mprotect, page, start + segment->p_memsz - page,
                    PROT_READ | PROT_EXEC | PROT_BTI) != 0) {
            return -1;
        }
    }
    return 0;
}

void sca_enforce(void (*then)(void)) {
    word page_mask = -getauxval(AT_PAGESZ);
    if (dl_iterate_phdr(guard_module, &page_mask) == 0) {
        then();
    }
}

void sca_violate(void) {
    __asm__ volatile("adr x16, 1f\n"
                     "br x16\n"
                     "1: nop"
                     :
                     :
                     : "x16");
}
