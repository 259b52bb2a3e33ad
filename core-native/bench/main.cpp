// Times swco beside its peers in interleaved rounds on one core, and judges each target.
#include <algorithm>
#include <cmath>
#include <sched.h>
#include <string_view>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

#include "bench.h"
#include "cpu.h"

bool flags_differ;

namespace {

constexpr int rounds = 101;

struct Timing {
    const char *name;
    double (*run)(long laps);
    long laps;                        // a few milliseconds' worth
    std::vector<double> samples[2]{}; // with status flags equal, and differing
};

double quantile(std::vector<double> values, double fraction) {
    std::sort(values.begin(), values.end());
    return values[std::lround(fraction * static_cast<double>(values.size() - 1))];
}

void print_spread(const std::vector<double> &values) {
    printf(" %8.3f (%7.3f to %7.3f)", quantile(values, 0.5), quantile(values, 0.25),
           quantile(values, 0.75));
}

void print_verdict(bool met, const char *relation, double target) {
    printf("  %s %.7g: %s\n", relation, target, met ? "met" : "MISSED");
}

// Ratios are taken within each round, so that a change of clock speed cancels out. The peer always
// has equal flags, which is its best case.
void judge_ratio(const char *name, const Timing &ours, const Timing &peer, double target) {
    printf("%-48s", name);
    double worst = 0;
    for (const auto &samples : ours.samples) {
        std::vector<double> ratios(rounds);
        std::transform(samples.begin(), samples.end(), peer.samples[0].begin(), ratios.begin(),
                       std::divides<>());
        print_spread(ratios);
        worst = std::max(worst, quantile(ratios, 0.5));
    }
    print_verdict(worst <= target, "at most", target);
}

void pin_to_this_core() {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(sched_getcpu(), &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0) {
        perror("swco_bench: cannot pin to one core");
        exit(2);
    }
}

void report_times() {
    Timing swco{"swco resume/yield", time_swco, 300000};
    Timing no_fp{"swco resume/yield, SWCO_FP_CONTROL=OFF", time_swco_no_fp, 300000};
    Timing inlined{"swco inlined", time_inlined, 300000};
    Timing inlined_no_fp{"swco inlined, SWCO_FP_CONTROL=OFF", time_inlined_no_fp, 300000};
    Timing bare{"swco bare contexts", time_bare, 300000};
    Timing bare_no_fp{"swco bare contexts, SWCO_FP_CONTROL=OFF", time_bare_no_fp, 300000};
    Timing fp_read{"glibc fegetmode, which only reads FP control", time_read_fp_control, 300000};
    Timing fcontext{"Boost jump_fcontext", time_fcontext, 300000};
    Timing fiber{"boost::context::fiber", time_fiber, 300000};
    Timing ucontext{"glibc swapcontext", time_swapcontext, 5000};
    Timing jumps{"glibc _setjmp/_longjmp", time_setjmp, 100000};
    Timing small{"swco shared stack, 120 B of locals", time_shared_small, 150000};
    Timing large{"swco shared stack, 4 KiB of locals", time_shared_large, 30000};
    Timing small_inlined{"swco shared stack, 120 B, inlined", time_shared_small_inlined, 150000};
    Timing large_inlined{"swco shared stack, 4 KiB, inlined", time_shared_large_inlined, 30000};
    Timing small_copies{"bare memcpy of 120 B", time_memcpy_small, 300000};
    Timing copies{"bare memcpy of 4 KiB", time_memcpy_large, 30000};
    Timing life{"swco create, run, destroy", time_swco_life, 50000};
    Timing fiber_life{"Boost protected_fixedsize_stack fiber, the same", time_protected_fiber_life,
                      500};
    auto all = {&swco,         &no_fp,   &inlined,  &inlined_no_fp, &bare,
                &bare_no_fp,   &fp_read, &fcontext, &fiber,         &ucontext,
                &jumps,        &small,   &large,    &small_inlined, &large_inlined,
                &small_copies, &copies,  &life,     &fiber_life};

    pin_to_this_core();
    for (int round = 0; round < rounds; round++) {
        for (Timing *timing : all) {
            for (bool differ : {false, true}) {
                flags_differ = differ;
                timing->samples[differ].push_back(timing->run(timing->laps));
            }
        }
    }

    printf("Nanoseconds a switch, or a life: median (quartiles) of %d rounds\n", rounds);
    printf("%-48s %29s %29s\n", "Floating-point status flags", "equal", "differing");
    for (const Timing *timing : all) {
        printf("%-48s", timing->name);
        print_spread(timing->samples[0]);
        print_spread(timing->samples[1]);
        puts("");
    }
    puts("\nTargets");
    judge_ratio("inlined resume/yield over jump_fcontext", inlined, fcontext, 1.0);
    judge_ratio("called resume/yield over jump_fcontext", swco, fcontext, 1.3);
    judge_ratio("inlined without FP control over jump_fcontext", inlined_no_fp, fcontext, 0.6);
    judge_ratio("shared stack, 120 B, over jump_fcontext", small, fcontext, 2.0);
    judge_ratio("shared stack, 4 KiB, over memcpy", large, copies, 1.2);
    judge_ratio("create, run, destroy over a protected fiber", life, fiber_life, 0.1);
}

// Prints and returns the figure, which is NaN if the child dies.
double measure_in_child(const char *name, double (*measure)(long), long count) {
    int ends[2];
    double figure = NAN;
    fflush(stdout);
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) {
        perror("swco_bench: cannot start a child");
        exit(2);
    }
    if (child == 0) {
        figure = measure(count);
        _exit(write(ends[1], &figure, sizeof figure) < 0);
    }
    close(ends[1]);
    if (read(ends[0], &figure, sizeof figure) != sizeof figure) {
        figure = NAN;
    }
    close(ends[0]);
    waitpid(child, nullptr, 0);
    printf("%-58s %9.1f", name, figure);
    return figure;
}

void report_scale() {
    constexpr long million = 1000000;
    double bytes = measure_in_child("resident bytes each, 1,000,000 idle on shared stacks",
                                    bytes_per_idle_coroutine, million);
    print_verdict(bytes <= 200, "at most", 200);
    bytes = measure_in_child("the same at 10,000,000", bytes_per_idle_coroutine, 10 * million);
    print_verdict(bytes <= 200, "at most", 200);
    measure_in_child("the same at 1,000,000 with 120 B of locals", bytes_per_coroutine_with_locals,
                     million);
    puts("  no target");
    double alive =
        measure_in_child("guarded private stacks alive at once", guarded_stacks_alive, million);
    print_verdict(alive >= million, "at least", million);
}

} // namespace

int main(int argc, char **argv) {
    bool times_only = argc == 2 && std::string_view(argv[1]) == "--times-only";
    if (argc > 1 && !times_only) {
        fputs("usage: swco_bench [--times-only]\n", stderr);
        return 2;
    }
    print_cpu();
    report_times();
    if (!times_only) {
        report_scale();
    }
}
