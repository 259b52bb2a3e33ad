// hardening.bti, for Boost and PCL on AArch64
#include "library.h"

#include <csignal>
#include <cstdint>
#include <sys/mman.h>
#include <unistd.h>

static const char *const finding = "under BTI, a call through a pointer to the library traps";

// volatile, so that the call is indirect, as a shared library's PLT would make it.
#if defined(BOOST)
static auto *volatile function = boost::context::detail::make_fcontext;
static char stack[usual_stack_bytes];
#define ARGUMENTS stack + stack_bytes, stack_bytes, nullptr
#else
static auto *volatile function = co_current;
#define ARGUMENTS
#endif

static void protect_its_page(int protection) {
    const std::uintptr_t size = getpagesize();
    void *page = reinterpret_cast<void *>(reinterpret_cast<std::uintptr_t>(function) & -size);
    if (mprotect(page, size, PROT_READ | PROT_EXEC | protection) != 0) {
        std::perror("mprotect");
        std::_Exit(2);
    }
}

int main() {
    struct sigaction action{};
    action.sa_flags = SA_SIGINFO;
    action.sa_sigaction = [](int, siginfo_t *info, void *) {
        protect_its_page(0);
        conclude(info->si_addr == reinterpret_cast<void *>(function), finding);
    };
    sigaction(SIGILL, &action, nullptr);

    protect_its_page(PROT_BTI);
    function(ARGUMENTS);
    protect_its_page(0);
    conclude(false, finding);
}
