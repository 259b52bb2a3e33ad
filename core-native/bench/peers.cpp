// The other libraries, each called directly.
#undef _FORTIFY_SOURCE // the fortified longjmp refuses to change stacks

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cfenv>
#include <csetjmp>
#include <ucontext.h>

#include "bench.h"

namespace context = boost::context;

namespace {

alignas(64) char stack[SWCO_DEFAULT_STACK_SIZE];
ucontext_t main_context, other_context;
jmp_buf main_buffer, other_buffer;

void bounce_fcontext(context::detail::transfer_t from) {
    set_coroutines_flags();
    for (;;) {
        from = context::detail::jump_fcontext(from.fctx, nullptr);
    }
}

void bounce_ucontext() {
    set_coroutines_flags();
    for (;;) {
        swapcontext(&other_context, &main_context);
    }
}

void bounce_setjmp() {
    set_coroutines_flags();
    for (;;) {
        if (_setjmp(other_buffer) == 0) {
            _longjmp(main_buffer, 1);
        }
    }
}

void enter(void (*entry)()) {
    getcontext(&other_context);
    other_context.uc_stack.ss_sp = stack;
    other_context.uc_stack.ss_size = sizeof stack;
    makecontext(&other_context, entry, 0);
    swapcontext(&main_context, &other_context);
}

} // namespace

double time_fcontext(long laps) {
    auto other = context::detail::make_fcontext(std::end(stack), sizeof stack, bounce_fcontext);
    other = context::detail::jump_fcontext(other, nullptr).fctx;
    long long start = start_timing();
    for (long i = 0; i < laps; i++) {
        other = context::detail::jump_fcontext(other, nullptr).fctx;
    }
    return ns_each(start, 2 * laps);
}

double time_fiber(long laps) {
    context::fiber other([](context::fiber &&from) -> context::fiber {
        set_coroutines_flags();
        for (;;) {
            from = std::move(from).resume();
        }
    });
    other = std::move(other).resume();
    long long start = start_timing();
    for (long i = 0; i < laps; i++) {
        other = std::move(other).resume();
    }
    return ns_each(start, 2 * laps);
}

double time_swapcontext(long laps) {
    enter(bounce_ucontext);
    long long start = start_timing();
    for (long i = 0; i < laps; i++) {
        swapcontext(&main_context, &other_context);
    }
    return ns_each(start, 2 * laps);
}

// The pair with the underscores, which leaves the signal mask alone and so makes no system call.
double time_setjmp(long laps) {
    if (_setjmp(main_buffer) == 0) {
        enter(bounce_setjmp);
    }
    long long start = start_timing();
    for (volatile long i = 0; i < laps; i = i + 1) {
        if (_setjmp(main_buffer) == 0) {
            _longjmp(other_buffer, 1);
        }
    }
    return ns_each(start, 2 * laps);
}

double time_protected_fiber_life(long laps) {
    context::protected_fixedsize_stack allocator(SWCO_DEFAULT_STACK_SIZE);
    long long start = start_timing();
    for (long i = 0; i < laps; i++) {
        context::fiber(std::allocator_arg, allocator, [](context::fiber &&from) {
            return std::move(from);
        }).resume();
    }
    return ns_each(start, laps);
}

double time_read_fp_control(long laps) {
    long long start = start_timing();
    for (long i = 0; i < laps; i++) {
        femode_t mode;
        fegetmode(&mode);
        KEEP(&mode);
    }
    return ns_each(start, laps);
}
