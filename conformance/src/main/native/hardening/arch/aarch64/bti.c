/* Guards the program's code. The loader would not: some start-up files lack the note. */
#include "../../control.h"
#include "supervisor.h"

#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The program is the first module. System calls, because the agent simulates the wrappers. */
static int guard_first_module(struct dl_phdr_info *module, size_t size, void *page_mask) {
    (void)size;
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
    return 1;
}

bool sca_enforce(void) {
    word page_mask = -getauxval(AT_PAGESZ);
    return dl_iterate_phdr(guard_first_module, &page_mask) == 1;
}

void sca_violate(void) {
    __asm__ volatile("adr x16, 1f\n"
                     "br x16\n"
                     "1: nop"
                     :
                     :
                     : "x16");
}
