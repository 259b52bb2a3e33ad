// One coroutine, through the public API of the library that -DUCONTEXT, -DBOOST or -DPCL picks.
#ifndef LIBRARY_H
#define LIBRARY_H

#include <csignal>
#include <cstdio>
#include <cstdlib>

constexpr int usual_stack_bytes = 64 * 1024;
inline std::size_t stack_bytes = usual_stack_bytes;

// Ends the program at once: with 1 if the finding holds, and with 0 if not.
[[noreturn]] inline void conclude(bool holds, const char *finding) {
    std::printf("%s: %s\n", holds ? "FOUND" : "not found", finding);
    std::fflush(stdout);
    std::_Exit(holds ? 1 : 0);
}

// Concludes when this signal comes.
inline void conclude_on(int signal, bool holds, const char *finding) {
    static char handler_stack[256 * 1024];
    static const char *words;
    static bool verdict;
    words = finding;
    verdict = holds;
    stack_t stack = {handler_stack, 0, sizeof handler_stack};
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_handler = [](int) { conclude(verdict, words); };
    action.sa_flags = SA_ONSTACK;
    sigaction(signal, &action, nullptr);
}

#if defined(UCONTEXT)
#include <ucontext.h>

inline ucontext_t coroutine, resumer;

inline void set_up_thread() {}

inline void create(void (*body)()) {
    getcontext(&coroutine);
    coroutine.uc_stack.ss_sp = std::malloc(stack_bytes);
    coroutine.uc_stack.ss_size = stack_bytes;
    makecontext(&coroutine, body, 0);
}

inline void resume() {
    swapcontext(&resumer, &coroutine);
}

inline void yield() {
    swapcontext(&coroutine, &resumer);
}

#elif defined(BOOST)
#include <boost/context/fiber.hpp>

inline boost::context::fiber coroutine, resumer;

inline void set_up_thread() {}

inline void create(void (*body)()) {
    coroutine = {std::allocator_arg, boost::context::fixedsize_stack(stack_bytes),
                 [body](boost::context::fiber &&first_resumer) {
                     resumer = std::move(first_resumer);
                     body();
                     return std::move(resumer);
                 }};
}

inline void resume() {
    coroutine = std::move(coroutine).resume();
}

inline void yield() {
    resumer = std::move(resumer).resume();
}

#elif defined(PCL)
#include <pcl.h>

inline coroutine_t coroutine;

inline void set_up_thread() {
    co_thread_init();
}

inline void create(void (*body)()) {
    coroutine = co_create([](void *data) { reinterpret_cast<void (*)()>(data)(); },
                          reinterpret_cast<void *>(body), nullptr, stack_bytes);
}

inline void resume() {
    co_call(coroutine);
}

inline void yield() {
    co_resume();
}
#endif

#endif
