package dev.switchcheck.catalog;

import static dev.switchcheck.schedule.Ingredient.CROWDED_STACKS;
import static dev.switchcheck.schedule.Ingredient.FILLS;
import static dev.switchcheck.schedule.Ingredient.LARGE_FRAMES;
import static dev.switchcheck.schedule.Ingredient.OVERFLOWS;
import static dev.switchcheck.schedule.Ingredient.SHARED_STACKS;

import dev.switchcheck.agent.Watch;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.Need;
import dev.switchcheck.check.Sharing;
import dev.switchcheck.check.Trials;
import dev.switchcheck.judge.Finding;
import dev.switchcheck.judge.Floors;
import dev.switchcheck.judge.Judge;
import dev.switchcheck.judge.Memory;
import dev.switchcheck.judge.SharedStacks;
import dev.switchcheck.judge.Workloads;
import dev.switchcheck.schedule.Conditions;
import dev.switchcheck.schedule.Operation;
import dev.switchcheck.schedule.Schedule;
import dev.switchcheck.schedule.Stack;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The checks on stacks: their contents, their ends and their sharing. */
final class StackChecks {
  private static final int LEAK_ROUNDS = 400;
  private static final int MOST_FAILED_CALLS = 6;
  private static final String SIZE_RULE =
      "switchcheck.h: a coroutine can use the stack size that it asked for, less "
          + Stack.ALLOWANCE
          + " bytes.";
  private static final String GUARD_RULE =
      "An overflow must fault in a guard that belongs to the stack, before any other memory changes.";
  private static final String LAZY_RULE =
      "As in libco: only a switch to a stack that another coroutine occupies copies, and only the bytes from sp to the top.";

  private StackChecks() {}

  static List<Check> stack() {
    return List.of(
        Check.required(
            "stack.contents",
            "Every live byte of a private stack survives while its coroutine waits.",
            arch -> "Every ABI: a call leaves its caller's frames alone.",
            Trials.of(Judge.claiming(Finding.Cause.STACK_CHANGED))
                .pinned(Cases.PRIVATE_PATHS)
                .pinned(Cases.hugeFrames(false))
                .random(LARGE_FRAMES)),
        Check.required(
            "stack.size",
            "The size asked for is usable, less an allowance of 2 KiB.",
            arch -> SIZE_RULE,
            Trials.of(Floors.USABLE)
                .pinned(Cases.onAnyStack(Operation.FILL))
                .pinned(Cases.outgrown())
                .random(SHARED_STACKS, FILLS)
                .suspectedWhen(uses(Operation.FILL))),
        Check.required(
            "stack.bounds",
            "Nothing is written just outside a stack, a context or a coroutine's record.",
            arch ->
                "switchcheck.h: a stack is the bytes from its low end up to, and not including, low end + size.",
            Trials.of(Memory.IN_BOUNDS)
                .watching(Watch.BOUNDS)
                .pinned(Cases.roundTrips())
                .pinned(Cases.ALL_PATHS)
                .random(SHARED_STACKS)),
        Check.required(
            "stack.pages",
            "The size asked for is usable with 16 KiB and 64 KiB pages too.",
            arch -> SIZE_RULE + " The page size is known only at run time.",
            Trials.of(Floors.USABLE.or(Judge.claiming(Finding.Cause.NOT_CREATED)))
                .needing(Need.OWN_STACKS)
                .pinned(Cases.withLargePages(Operation.FILL))
                .suspectedWhen(schedule -> schedule.conditions().pageSize() != 0)),
        Check.recommended(
            "stack.leaks",
            "Creating and destroying in a loop leaks neither memory nor mappings.",
            arch ->
                "switchcheck.h: sc_destroy frees a coroutine that is new, suspended or finished.",
            Trials.of(Memory.NO_LEAK).pinned(leakLoops())));
  }

  private static List<Schedule> leakLoops() {
    String life =
        "root creates C / root resumes A / A yields / root resumes B / B yields / root resumes A / A yields / root resumes B / B finishes";
    return Cases.under(
        Cases.parse(life, "stack A shared=S1 / stack B shared=S1 / stack C shared=S1 / " + life),
        List.of(Conditions.ORDINARY.withRounds(LEAK_ROUNDS)));
  }

  static List<Check> guard() {
    Trials guarded =
        Trials.of(Floors.GUARDED).needing(Need.OWN_STACKS).suspectedWhen(uses(Operation.OVERFLOW));
    List<Schedule> overflows =
        Cases.parse(
            "root resumes A / A overflows", "stack A shared=S1 / root resumes A / A overflows");
    List<Conditions> failures =
        IntStream.rangeClosed(1, MOST_FAILED_CALLS)
            .mapToObj(Conditions.ORDINARY::withFailingCall)
            .toList();
    return List.of(
        Check.recommended(
            "guard.private",
            "An overflow of a private stack, fresh or reused, faults in its guard.",
            arch -> GUARD_RULE,
            guarded.pinned(Cases.freshAndReused(Operation.OVERFLOW, false)).random(OVERFLOWS)),
        Check.recommended(
            "guard.shared",
            "An overflow of a shared stack faults in its guard.",
            arch -> GUARD_RULE,
            Trials.of(Floors.GUARDED_IF_SHARED)
                .needing(Need.OWN_STACKS, Need.SHARED_STACKS)
                .pinned(Cases.freshAndReused(Operation.OVERFLOW, true))
                .random(CROWDED_STACKS, OVERFLOWS)
                .suspectedWhen(uses(Operation.OVERFLOW))),
        Check.recommended(
            "guard.size",
            "The guard is as wide as the compiler's stack probes assume.",
            arch ->
                "GCC, -fstack-clash-protection: on %s a frame of under %d bytes is not probed."
                    .formatted(arch, arch.probeInterval()),
            Trials.of(Floors.WIDE_GUARD)
                .needing(Need.OWN_STACKS)
                .watching(Watch.GUARD_SIZE)
                .pinned(Cases.onAnyStack(Operation.OVERFLOW))
                .noting(Floors::largestFrameCaught)),
        Check.recommended(
            "guard.pages",
            "The guard works with 16 KiB and 64 KiB pages too.",
            arch -> GUARD_RULE + " The page size is known only at run time.",
            guarded.pinned(Cases.withLargePages(Operation.OVERFLOW))),
        Check.recommended(
            "guard.scarcity",
            "When a mapping or protection call fails, creation fails or the guard works.",
            arch ->
                "mprotect(2) fails with ENOMEM near vm.max_map_count, and a stack without its guard must not be handed out.",
            guarded.pinned(Cases.under(overflows, failures)).suspectedWhen(any -> true)));
  }

  static List<Check> sharedStack() {
    return List.of(
        Check.required(
            Trials.SHARED_STACK_CONTENTS,
            "Every live byte survives eviction, also after the occupant or another is destroyed.",
            arch ->
                "A coroutine on a shared stack finds all of its bytes from sp to the top again, at the same addresses.",
            sharing(SharedStacks.CONTENTS.or(Memory.RECORDS_INTACT.when(Schedule::sharesStacks)))
                .watching(Watch.MEMORY)
                .pinned(Sharing.DESTRUCTION)
                .pinned(Cases.hugeFrames(true))
                .pinned(Cases.longLives(true))
                .random(CROWDED_STACKS, LARGE_FRAMES)
                .suspectedWhen(Schedule::sharesStacks)),
        Check.required(
            "shared-stack.compiled",
            "The locals of optimised C survive eviction, also where the switch is inlined.",
            arch ->
                "A copy must start at the saved sp: once a switch is inlined, live data may lie below any of its locals.",
            Trials.of(Workloads.LOCALS)
                .needing(Need.SHARED_STACKS)
                .watching(Watch.WORKLOAD)
                .pinned(Sharing.PATHS)),
        Check.recommended(
            "shared-stack.addresses",
            "Coroutines on one shared stack really run at the same addresses.",
            arch -> "As in libco: a coroutine is bound to one shared stack for life.",
            sharing(SharedStacks.SAME_ADDRESSES)),
        Check.recommended(
            "shared-stack.lazy",
            "Nothing is copied until another coroutine needs the stack.",
            arch -> LAZY_RULE,
            sharing(SharedStacks.LAZY).watching(Watch.LIVE_MARKER)),
        Check.recommended(
            "shared-stack.live-bytes",
            "Only live bytes are copied.",
            arch -> LAZY_RULE,
            sharing(SharedStacks.LIVE_BYTES_ONLY).watching(Watch.DEAD_MARKER)));
  }

  private static Trials sharing(Judge judge) {
    return Trials.of(judge)
        .needing(Need.SHARED_STACKS)
        .pinned(Sharing.PATHS)
        .random(CROWDED_STACKS);
  }

  private static Predicate<Schedule> uses(Operation operation) {
    return schedule -> schedule.uses(operation);
  }
}
