package dev.switchcheck.catalog;

import static dev.switchcheck.schedule.Ingredient.DEEP_CHAINS;
import static dev.switchcheck.schedule.Ingredient.FP_CHANGES;
import static dev.switchcheck.schedule.Ingredient.MANY_TRANSFERS;
import static dev.switchcheck.schedule.Ingredient.SHARED_STACKS;

import dev.switchcheck.agent.Watch;
import dev.switchcheck.arch.Architecture;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.Level;
import dev.switchcheck.check.Need;
import dev.switchcheck.check.Sharing;
import dev.switchcheck.check.Trials;
import dev.switchcheck.judge.Arrivals;
import dev.switchcheck.judge.Finding;
import dev.switchcheck.judge.InnerCalls;
import dev.switchcheck.judge.Judge;
import dev.switchcheck.judge.Memory;
import dev.switchcheck.judge.Signals;
import dev.switchcheck.judge.Workloads;
import dev.switchcheck.schedule.Conditions;
import dev.switchcheck.schedule.Operation;
import dev.switchcheck.schedule.Schedule;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** The checks on the switch itself: where it goes, and what it keeps. */
final class SwitchChecks {
  private static final Judge RIGHT_PLACE =
      Judge.claiming(Finding.Cause.WRONG_PLACE, Finding.Cause.NOT_CREATED);
  private static final Predicate<Schedule> TRANSFERS =
      schedule -> schedule.uses(Operation.TRANSFER);
  private static final Predicate<Schedule> NESTS =
      TRANSFERS.negate().and(schedule -> schedule.coroutines().size() > 1);

  private SwitchChecks() {}

  static List<Check> schedule() {
    return List.of(
        Check.required(
            "schedule.order",
            "Resume, yield, finish and destroy take control where the model says.",
            arch ->
                "switchcheck.h: a yield, or a return from the entry function, goes back to the latest resumer.",
            Trials.of(RIGHT_PLACE.when(TRANSFERS.negate()))
                .watching(Watch.MEMORY)
                .pinned(Cases.PRIVATE_PATHS)
                .pinned(Cases.crowd())
                .pinned(Cases.longLives(false))
                .random()
                .suspectedWhen(TRANSFERS.negate())),
        Check.required(
            "schedule.argument",
            "The entry function gets all 64 bits of its argument.",
            arch -> "switchcheck.h: a new coroutine calls entry(arg).",
            everyPath(Arrivals.ARGUMENT)),
        Check.required(
            "schedule.nesting",
            "Resumes nest as deep as `max-nesting` says, up to 1024.",
            arch -> "The manifest: max-nesting is the longest chain of resumes that works.",
            Trials.of(RIGHT_PLACE.or(Memory.RECORDS_INTACT).when(NESTS))
                .needing(Need.NESTING)
                .watching(Watch.MEMORY)
                .pinned(Cases.PRIVATE_PATHS)
                .pinned(Cases::deepestChain)
                .random(DEEP_CHAINS)
                .suspectedWhen(NESTS)),
        Check.required(
            "schedule.transfer",
            "A transfer suspends the caller and hands its resumer to the target.",
            arch -> "switchcheck.h: the target of sc_transfer takes over the caller's resumer.",
            Trials.of(RIGHT_PLACE)
                .needing(Need.TRANSFER)
                .pinned(Cases.PRIVATE_PATHS)
                .random(MANY_TRANSFERS)
                .suspectedWhen(TRANSFERS)));
  }

  static List<Check> registers() {
    return List.of(
        Check.required(
            "registers.integer",
            "Every callee-saved integer register survives a switch, whole.",
            arch -> arch.rules().integers(),
            everyPath(Arrivals.INTEGERS.or(InnerCalls.LOST_REGISTER))
                .watching(Watch.CALLS)
                .pinned(Cases.longLives(false))
                .pinned(Cases::deepestChain)),
        Check.required(
            "registers.float",
            "Every callee-saved floating-point register survives a switch.",
            arch -> arch.rules().floats(),
            everyPath(Arrivals.FLOATS).pinned(Cases::deepestChain).needing(Need.SAVED_FLOATS)),
        Check.required(
            "registers.fixed",
            "The thread pointer and the ABI's other fixed registers and flags never change.",
            arch -> arch.rules().fixed(),
            everyPath(Arrivals.FIXED)),
        Check.required(
            "registers.compiled",
            "Optimised C keeps integers, doubles and a thread-local across a switch, inlined or not.",
            arch ->
                "A switch must look like a call to the compiler: inline assembly has to clobber memory and every register that it does not keep.",
            Trials.of(Workloads.LOCALS)
                .pinned(Cases.PRIVATE_PATHS)
                .random()
                .watching(Watch.WORKLOAD)));
  }

  static List<Check> alignment() {
    return List.of(
        Check.required(
            "alignment.entry",
            "sp is aligned at a coroutine's entry, for any stack size and base.",
            arch -> arch.rules().alignment(),
            everyPath(Arrivals.ALIGNED_ENTRY).pinned(Cases.roundTrips())),
        Check.required(
            "alignment.switch",
            "sp is aligned after each switch, and at each instruction inside one that needs it.",
            arch -> arch.rules().alignment(),
            everyPath(Arrivals.ALIGNED_SWITCH)
                .pinned(Cases.stepped(0))
                .pinned(
                    Cases.under(Cases.roundTrips(), List.of(Conditions.ORDINARY.withSignals(0))))));
  }

  static List<Check> fp() {
    Function<Architecture, Level> level =
        arch -> arch.fpControl().calleeSaved() ? Level.REQUIRED : Level.RECOMMENDED;
    return List.of(
        new Check(
            "fp.initial",
            level,
            "A coroutine starts with the standard floating-point control state, or its creator's or resumer's.",
            arch -> arch.rules().fpControl(),
            everyPath(Arrivals.SANE_FP).random(SHARED_STACKS, FP_CHANGES)),
        new Check(
            "fp.isolation",
            level,
            "Floating-point control state stays with the coroutine that set it.",
            arch -> arch.rules().fpControl(),
            everyPath(Arrivals.OWN_FP)
                .pinned(Cases.parse("root resumes A / A yields fp=1"))
                .random(SHARED_STACKS, FP_CHANGES)));
  }

  static List<Check> signal() {
    return List.of(
        Check.required(
            "signal.switch",
            "A signal at any instruction of a switch harms nothing.",
            arch -> arch.rules().belowSp(),
            Trials.of(Signals.NO_FRAME_IN_REGISTERS.or(Arrivals.ALIGNED_SWITCH).or(Arrivals.OWN_FP))
                .pinned(Cases.stepped(Conditions.EVERY_INSTRUCTION))
                .pinned(
                    Cases.under(
                        Sharing.DESTRUCTION,
                        List.of(Conditions.ORDINARY.withSignals(Conditions.EVERY_INSTRUCTION))))));
  }

  static Trials everyPath(Judge judge) {
    return Trials.of(judge).pinned(Cases.ALL_PATHS).random(SHARED_STACKS);
  }
}
