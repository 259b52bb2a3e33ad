/* The page size, which a plan can make seem larger than it is. */
#include "memory.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

static size_t simulated_page_size;

unsigned long __getauxval(unsigned long type);
long __sysconf(int name);

void sca_simulate_page_size(size_t bytes) {
    simulated_page_size = bytes;
}

bool sca_simulates_page_size(void) {
    return simulated_page_size != 0;
}

size_t sca_page_size(void) {
    size_t real = __getauxval(AT_PAGESZ);
    return simulated_page_size > real ? simulated_page_size : real;
}

long sysconf(int name) {
    return name == _SC_PAGESIZE ? (long)sca_page_size() : __sysconf(name);
}

int getpagesize(void) {
    return (int)sca_page_size();
}

unsigned long getauxval(unsigned long type) {
    return type == AT_PAGESZ ? sca_page_size() : __getauxval(type);
}

/* ENOMEM also means "not mapped", and that is the subject's doing. */
void sca_protect(uintptr_t start, size_t bytes, int protection) {
    if (syscall(SYS_mprotect, start, bytes, protection) != 0) {
        int error = errno;
        if (syscall(SYS_msync, start, bytes, 0) == 0) {
            sca_fail("change the protection of memory", error);
        }
    }
}
