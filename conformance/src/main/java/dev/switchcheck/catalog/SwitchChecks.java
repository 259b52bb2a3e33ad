package dev.switchcheck.catalog;

import static dev.switchcheck.check.Check.Tag.OMISSION;
import static dev.switchcheck.check.Check.Tag.ONE_BUILD;
import static dev.switchcheck.check.Check.Tag.UNSANITIZED;
import static dev.switchcheck.switching.schedule.ScheduleFeature.DEEP_CHAINS;
import static dev.switchcheck.switching.schedule.ScheduleFeature.FP_CHANGES;
import static dev.switchcheck.switching.schedule.ScheduleFeature.MANY_TRANSFERS;
import static dev.switchcheck.switching.schedule.ScheduleFeature.SHARED_STACKS;

import dev.switchcheck.check.Check;
import dev.switchcheck.check.Level;
import dev.switchcheck.switching.Prerequisite;
import dev.switchcheck.switching.ScheduleCheck;
import dev.switchcheck.switching.SharedStackCases;
import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.Finding;
import dev.switchcheck.switching.rules.InnerCallRules;
import dev.switchcheck.switching.rules.Judge;
import dev.switchcheck.switching.rules.MemoryRules;
import dev.switchcheck.switching.rules.RegisterRules;
import dev.switchcheck.switching.rules.SignalRules;
import dev.switchcheck.switching.rules.StateRules;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.RunConditions;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.target.Architecture;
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
                "switchcheck.h: a yield, or a return from the entry function, goes back to the latest resumer.",
                ScheduleCheck.of(RIGHT_PLACE.when(TRANSFERS.negate()))
                    .watching(Watch.MEMORY)
                    .fixed(FixedCases.PRIVATE_PATHS)
                    .fixed(FixedCases.manySuspended())
                    .fixed(FixedCases.longLives(false))
                    .random()
                    .suspectedWhen(TRANSFERS.negate()))
            .inTurn(1),
        Check.required(
                "schedule.argument",
                "The entry function gets every bit of its argument.",
                "switchcheck.h: a new coroutine calls entry(arg).",
                everyPath(RegisterRules.ARGUMENT))
            .with(ONE_BUILD),
        Check.required(
                "schedule.nesting",
                "Resumes nest as deep as `max-nesting` says, up to 1024.",
                "The manifest: max-nesting is the longest chain of resumes that works.",
                ScheduleCheck.of(RIGHT_PLACE.or(MemoryRules.RECORDS_INTACT).when(NESTS))
                    .needing(Prerequisite.NESTING)
                    .watching(Watch.MEMORY)
                    .fixed(FixedCases.PRIVATE_PATHS)
                    .fixed(FixedCases::deepestChain)
                    .random(DEEP_CHAINS)
                    .suspectedWhen(NESTS))
            .with(ONE_BUILD),
        Check.required(
            "schedule.transfer",
            "A transfer suspends the caller and hands its resumer to the target.",
            "switchcheck.h: the target of sc_transfer takes over the caller's resumer.",
            ScheduleCheck.of(RIGHT_PLACE)
                .needing(Prerequisite.TRANSFER)
                .fixed(FixedCases.PRIVATE_PATHS)
                .random(MANY_TRANSFERS)
                .suspectedWhen(TRANSFERS)));
  }

  static List<Check> registers() {
    return List.of(
        Check.required(
                "registers.integer",
                "Every callee-saved integer register survives a switch, whole.",
                arch -> arch.rules().integers(),
                everyPath(RegisterRules.INTEGERS.or(InnerCallRules.LOST_REGISTER))
                    .watching(Watch.CALLS)
                    .fixed(FixedCases.longLives(false))
                    .fixed(FixedCases::deepestChain))
            .inTurn(1),
        Check.required(
            "registers.float",
            "Every callee-saved floating-point register survives a switch.",
            arch -> arch.rules().floats(),
            everyPath(RegisterRules.FLOATS)
                .fixed(FixedCases::deepestChain)
                .needing(Prerequisite.SAVED_FLOATS)),
        Check.required(
            "registers.fixed",
            "The thread pointer and the ABI's other fixed registers and flags never change.",
            arch -> arch.rules().fixed(),
            everyPath(RegisterRules.FIXED)),
        CompiledChecks.REGISTERS,
        Check.recommended(
                "registers.za",
                "A pending lazy save of SME's ZA stays with the coroutine that set it up.",
                "AAPCS64, \"The ZA lazy saving scheme\": code that changes stacks commits the save first, as longjmp does.",
                ScheduleCheck.of(StateRules.LAZY_SAVE)
                    .needing(Prerequisite.LAZY_SAVE)
                    .watching(Watch.LAZY_SAVE)
                    .fixed(FixedCases.ALL_PATHS))
            .with(OMISSION, ONE_BUILD));
  }

  static List<Check> alignment() {
    return List.of(
        Check.required(
            "alignment.entry",
            "sp is aligned at a coroutine's entry, for any stack size and base.",
            arch -> arch.rules().alignment(),
            everyPath(RegisterRules.ALIGNED_ENTRY).fixed(FixedCases.roundTrips())),
        Check.required(
                "alignment.switch",
                "sp comes back as it was, and is aligned at each instruction of a switch that needs it.",
                arch -> arch.rules().alignment(),
                everyPath(InnerCallRules.MOVED_SP.or(RegisterRules.ALIGNED_SWITCH))
                    .watching(Watch.CALLS)
                    .fixed(FixedCases.stepped(0))
                    .fixed(
                        FixedCases.under(
                            FixedCases.roundTrips().subList(2, 6),
                            RunConditions.ORDINARY.withSignals(0))))
            .with(ONE_BUILD, UNSANITIZED));
  }

  static List<Check> fp() {
    Function<Architecture, Level> level =
        arch -> arch.fpControl().calleeSaved() ? Level.REQUIRED : Level.RECOMMENDED;
    return List.of(
        Check.of(
                "fp.initial",
                level,
                "A coroutine starts with the standard floating-point control state, or its creator's or resumer's.",
                arch -> arch.rules().fpControl(),
                everyPath(RegisterRules.SANE_FP).random(SHARED_STACKS, FP_CHANGES))
            .with(ONE_BUILD),
        Check.of(
                "fp.isolation",
                level,
                "Floating-point control state stays with the coroutine that set it.",
                arch -> arch.rules().fpControl(),
                everyPath(
                        RegisterRules.OWN_FP.advising(
                            "if that is by design, add to the manifest:  fp-control = \"per-thread\""))
                    .fixed("root resumes A / A yields fp=1")
                    .random(SHARED_STACKS, FP_CHANGES)
                    .needing(Prerequisite.OWN_FP_CONTROL))
            .with(OMISSION));
  }

  static List<Check> signal() {
    return List.of(
        Check.required(
                "signal.switch",
                "A signal at any instruction of a switch harms nothing.",
                arch -> arch.rules().belowSp(),
                ScheduleCheck.of(
                        SignalRules.NO_FRAME_IN_REGISTERS
                            .or(RegisterRules.ALIGNED_SWITCH)
                            .or(RegisterRules.OWN_FP))
                    .fixed(FixedCases.stepped(RunConditions.EVERY_INSTRUCTION))
                    .fixed(
                        FixedCases.under(
                            SharedStackCases.DESTRUCTION,
                            RunConditions.ORDINARY.withSignals(RunConditions.EVERY_INSTRUCTION))))
            .with(UNSANITIZED),
        Check.recommended(
                "signal.mask",
                "The thread's signal mask and alternate signal stack stay as the program set them.",
                "sigprocmask(2), sigaltstack(2): both belong to the thread, so a library that changes them must put them back.",
                everyPath(StateRules.SIGNAL_STATE).watching(Watch.PROCESS))
            .with(ONE_BUILD));
  }

  static ScheduleCheck everyPath(Judge judge) {
    return ScheduleCheck.of(judge).fixed(FixedCases.ALL_PATHS).random(SHARED_STACKS);
  }
}
