package dev.switchcheck.catalog;

import static dev.switchcheck.check.Check.Tag.OMISSION;
import static dev.switchcheck.check.Check.Tag.ONE_BUILD;
import static dev.switchcheck.check.Check.Tag.UNSANITIZED;
import static dev.switchcheck.switching.schedule.ScheduleFeature.CROWDED_STACKS;
import static dev.switchcheck.switching.schedule.ScheduleFeature.FILLS;
import static dev.switchcheck.switching.schedule.ScheduleFeature.LARGE_FRAMES;
import static dev.switchcheck.switching.schedule.ScheduleFeature.OVERFLOWS;
import static dev.switchcheck.switching.schedule.ScheduleFeature.SHARED_STACKS;

import dev.switchcheck.check.Check;
import dev.switchcheck.switching.Prerequisite;
import dev.switchcheck.switching.ScheduleCheck;
import dev.switchcheck.switching.SharedStackCases;
import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.Finding;
import dev.switchcheck.switching.rules.Judge;
import dev.switchcheck.switching.rules.MemoryRules;
import dev.switchcheck.switching.rules.SharedStackRules;
import dev.switchcheck.switching.rules.StackLimitRules;
import dev.switchcheck.switching.rules.StateRules;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.RunConditions;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.StackSpec;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The checks on stacks: their contents, their ends and their sharing. */
final class StackChecks {
  private static final int LEAK_ROUNDS = 400;
  private static final int MOST_FAILED_CALLS = 6;
  private static final String SIZE_RULE =
      "switchcheck.h: a coroutine can use the stack size that it asked for, less "
          + StackSpec.ALLOWANCE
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
            "Every ABI: a call leaves its caller's frames alone.",
            ScheduleCheck.of(Judge.claiming(Finding.Cause.STACK_CHANGED))
                .fixed(FixedCases.PRIVATE_PATHS)
                .fixed(FixedCases.hugeFrames(false))
                .random(LARGE_FRAMES)),
        Check.required(
                "stack.size",
                "The size asked for is usable, less an allowance of 2 KiB.",
                SIZE_RULE,
                ScheduleCheck.of(StackLimitRules.USABLE)
                    .fixed(FixedCases.onAnyStack(Operation.FILL))
                    .fixed(FixedCases.poolTooSmall())
                    .random(SHARED_STACKS, FILLS)
                    .suspectedWhen(uses(Operation.FILL)))
            .with(UNSANITIZED),
        Check.required(
                "stack.bounds",
                "Nothing is written just outside a stack, a context or a coroutine's record.",
                "switchcheck.h: a stack is the bytes from its low end up to, and not including, low end + size.",
                ScheduleCheck.of(MemoryRules.IN_BOUNDS)
                    .needing(Prerequisite.AGENTS_HEAP)
                    .watching(Watch.BOUNDS)
                    .fixed(FixedCases.roundTrips())
                    .fixed(FixedCases.ALL_PATHS)
                    .random(SHARED_STACKS))
            .with(UNSANITIZED),
        Check.required(
                "stack.pages",
                "The size asked for is usable with 16 KiB and 64 KiB pages too.",
                SIZE_RULE + " The page size is known only at run time.",
                ScheduleCheck.of(
                        StackLimitRules.USABLE.or(Judge.claiming(Finding.Cause.NOT_CREATED)))
                    .needing(Prerequisite.OWN_STACKS, Prerequisite.AGENTS_HEAP)
                    .fixed(FixedCases.withLargePages(Operation.FILL))
                    .suspectedWhen(schedule -> schedule.conditions().pageSize() != 0))
            .with(ONE_BUILD, UNSANITIZED),
        Check.recommended(
                "stack.leaks",
                "Creating and destroying in a loop leaks neither memory nor mappings.",
                "switchcheck.h: sc_destroy frees a coroutine that is new, suspended or finished.",
                ScheduleCheck.of(MemoryRules.NO_LEAK)
                    .needing(Prerequisite.AGENTS_HEAP)
                    .fixed(leakLoops()))
            .with(ONE_BUILD, UNSANITIZED),
        Check.recommended(
                "stack.extremes",
                "A stack of a tiny or a huge size is refused, or is really given.",
                "switchcheck.h: sc_create may return NULL, but a size that wraps around or is cut short must not succeed.",
                ScheduleCheck.of(StackLimitRules.USABLE.or(MemoryRules.IN_BOUNDS))
                    .needing(Prerequisite.OWN_STACKS, Prerequisite.AGENTS_HEAP)
                    .watching(Watch.BOUNDS)
                    .fixed(FixedCases.extremeSizes())
                    .suspectedWhen(Schedule::hasExtremeStack))
            .with(ONE_BUILD, UNSANITIZED),
        Check.recommended(
                "stack.refusals",
                "A creation that fails for lack of memory leaks nothing, and uses nothing that it freed.",
                "switchcheck.h: a creation that returns NULL leaves nothing to destroy, so it must clean up itself.",
                ScheduleCheck.of(
                        MemoryRules.CLEAN_REFUSAL.or(
                            MemoryRules.RECORDS_INTACT.ownedWhen(
                                schedule -> schedule.conditions().failingCall() != 0)))
                    .needing(Prerequisite.OWN_STACKS, Prerequisite.AGENTS_HEAP)
                    .watching(Watch.REFUSALS, Watch.MEMORY)
                    .fixed(withFailingCalls("root creates B / root creates A")))
            .with(ONE_BUILD, UNSANITIZED),
        Check.recommended(
                "stack.fork",
                "After fork, the parent and the child each go on with their own coroutines.",
                "fork(2): the child gets a private copy of its parent's memory, as a server that forks its workers expects.",
                ScheduleCheck.of(StateRules.FORK).watching(Watch.FORK).fixed(FixedCases.FORKED))
            .with(ONE_BUILD, UNSANITIZED),
        Check.recommended(
                "stack.annotations",
                "Under `--sanitize address`, AddressSanitizer is told of every switch.",
                "sanitizer/common_interface_defs.h: a switch is announced, or an exception leaves poison on the stack.",
                SwitchChecks.everyPath(StateRules.SANITIZER_STACK.or(StateRules.FAKE_STACKS))
                    .watching(Watch.FAKE_STACKS)
                    .needing(Prerequisite.SANITIZER))
            .with(OMISSION));
  }

  private static List<Schedule> leakLoops() {
    String life =
        "root creates C / root resumes A / A yields / root resumes B / B yields / root resumes A / A yields / root resumes B / B finishes";
    return FixedCases.under(
        FixedCases.parse(
            life, "stack A shared=S1 / stack B shared=S1 / stack C shared=S1 / " + life),
        RunConditions.ORDINARY.withRounds(LEAK_ROUNDS));
  }

  /** On a private and on a shared stack, with each of the first mapping calls failing in turn. */
  private static List<Schedule> withFailingCalls(String steps) {
    return FixedCases.under(
        FixedCases.parse(steps, "stack A shared=S1 / " + steps),
        IntStream.rangeClosed(1, MOST_FAILED_CALLS)
            .mapToObj(RunConditions.ORDINARY::withFailingCall)
            .toArray(RunConditions[]::new));
  }

  static List<Check> guard() {
    ScheduleCheck guarded =
        ScheduleCheck.of(StackLimitRules.GUARDED)
            .needing(Prerequisite.OWN_STACKS)
            .suspectedWhen(uses(Operation.OVERFLOW));

    return List.of(
        Check.recommended(
                "guard.private",
                "An overflow of a private stack, fresh or reused, faults in its guard.",
                GUARD_RULE,
                guarded
                    .fixed(FixedCases.freshAndReused(Operation.OVERFLOW, false))
                    .random(OVERFLOWS))
            .with(OMISSION, ONE_BUILD, UNSANITIZED),
        Check.recommended(
                "guard.shared",
                "An overflow of a shared stack faults in its guard.",
                GUARD_RULE,
                ScheduleCheck.of(StackLimitRules.GUARDED_IF_SHARED)
                    .needing(Prerequisite.OWN_STACKS, Prerequisite.SHARED_STACKS)
                    .fixed(FixedCases.freshAndReused(Operation.OVERFLOW, true))
                    .random(CROWDED_STACKS, OVERFLOWS)
                    .suspectedWhen(uses(Operation.OVERFLOW)))
            .with(OMISSION, ONE_BUILD, UNSANITIZED),
        Check.recommended(
                "guard.size",
                "The guard is as wide as the compiler's stack probes assume.",
                arch ->
                    "GCC, -fstack-clash-protection: on %s a frame of under %d bytes is not probed."
                        .formatted(arch, arch.stack().probeInterval()),
                ScheduleCheck.of(StackLimitRules.WIDE_GUARD)
                    .needing(Prerequisite.OWN_STACKS)
                    .watching(Watch.GUARD_SIZE)
                    .fixed(FixedCases.onAnyStack(Operation.OVERFLOW))
                    .noting(StackLimitRules::largestFrameCaught))
            .with(OMISSION, ONE_BUILD, UNSANITIZED),
        Check.recommended(
                "guard.pages",
                "The guard works with 16 KiB and 64 KiB pages too.",
                GUARD_RULE + " The page size is known only at run time.",
                guarded
                    .needing(Prerequisite.OWN_STACKS, Prerequisite.AGENTS_HEAP)
                    .fixed(FixedCases.withLargePages(Operation.OVERFLOW)))
            .with(ONE_BUILD, UNSANITIZED),
        Check.recommended(
                "guard.scarcity",
                "When a mapping or protection call fails, creation fails or the guard works.",
                "mprotect(2) fails with ENOMEM near vm.max_map_count, and a stack without its guard must not be handed out.",
                guarded
                    .fixed(withFailingCalls("root resumes A / A overflows"))
                    .suspectedWhen(any -> true))
            .with(ONE_BUILD, UNSANITIZED));
  }

  static List<Check> sharedStack() {
    return List.of(
        Check.required(
                SharedStackCases.CHECK,
                "Every live byte survives eviction, also after the occupant or another is destroyed.",
                "A coroutine on a shared stack finds all of its bytes from sp to the top again, at the same addresses.",
                sharing(SharedStackCases.CONTENTS)
                    .fixed(SharedStackCases.DESTRUCTION)
                    .fixed(FixedCases.hugeFrames(true))
                    .fixed(FixedCases.longLives(true))
                    .random(CROWDED_STACKS, LARGE_FRAMES)
                    .suspectedWhen(Schedule::sharesStacks))
            .inTurn(2),
        CompiledChecks.SHARED_STACK,
        Check.recommended(
                "shared-stack.addresses",
                "Coroutines on one shared stack really run at the same addresses.",
                "As in libco: a coroutine is bound to one shared stack for life.",
                sharing(ScheduleCheck.of(SharedStackRules.SAME_ADDRESSES)))
            .with(OMISSION, ONE_BUILD),
        Check.recommended(
                "shared-stack.lazy",
                "Nothing is copied until another coroutine needs the stack.",
                LAZY_RULE,
                sharing(ScheduleCheck.of(SharedStackRules.LAZY))
                    .needing(Prerequisite.SHARED_STACKS, Prerequisite.AGENTS_HEAP)
                    .watching(Watch.LIVE_MARKER))
            .with(OMISSION, ONE_BUILD, UNSANITIZED),
        Check.recommended(
                "shared-stack.live-bytes",
                "Only live bytes are copied.",
                LAZY_RULE,
                sharing(ScheduleCheck.of(SharedStackRules.LIVE_BYTES_ONLY))
                    .needing(Prerequisite.SHARED_STACKS, Prerequisite.AGENTS_HEAP)
                    .watching(Watch.DEAD_MARKER))
            .with(OMISSION, ONE_BUILD, UNSANITIZED));
  }

  private static ScheduleCheck sharing(ScheduleCheck check) {
    return check
        .needing(Prerequisite.SHARED_STACKS)
        .fixed(SharedStackCases.PATHS)
        .random(CROWDED_STACKS);
  }

  private static Predicate<Schedule> uses(Operation operation) {
    return schedule -> schedule.uses(operation);
  }
}
