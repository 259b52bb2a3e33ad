package dev.switchcheck.switching;

import dev.switchcheck.check.FaultId;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Specificity;
import dev.switchcheck.check.StepView;
import dev.switchcheck.protocol.Supervisor;
import dev.switchcheck.protocol.Symbols;
import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.Finding;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.RunConditions;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.ScheduleWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Words a failed run of a schedule. It runs the schedule again where that tells more. */
record ScheduleFailure(ScheduleAttempt attempt) {
  Outcome.Broken explain(int tries, int shrunkFrom) {
    Optional<ScheduleAttempt> bySignal = firstHarmfulSignal();
    ScheduleAttempt shown = bySignal.or(this::withCallsFollowed).orElse(attempt);
    Finding finding = shown.fault();
    Symbols symbols = attempt.driver().supervisor().symbols();

    List<String> lines = new ArrayList<>();
    if (bySignal.isPresent()) {
      lines.add(
          "a signal just before "
              + symbols.describe(shown.ending().interruptedPc())
              + " does harm");
    }
    lines.add(finding.headline());
    lines.addAll(finding.details());
    lines.addAll(symbols.describeFrames(finding.frames()));
    RunConditions conditions = attempt.input().conditions();
    if (conditions.lanes() > 1) {
      lines.add(
          conditions.signals() == RunConditions.UNSTEPPED
              ? "while other threads ran the same steps: a race, which need not show every time"
              : "while another thread switched at each instruction of this one's switches");
    }
    // The replay file keeps every signal, so that it still works after the code is edited.
    List<String> setting = ScheduleWriter.setting(shown.upToFailure().under(conditions));
    Optional<ScheduleAttempt> unwatched = attempt.hung() ? Optional.empty() : withoutThisCheck();
    return new Outcome.Broken(
        tries,
        String.join("\n", lines),
        specificity(shown.isExact() || bySignal.isPresent(), unwatched.isPresent()),
        faultId(unwatched, bySignal.isPresent()),
        Optional.of(new Outcome.Counterexample(shrunkFrom, setting, steps(shown))));
  }

  /** The same schedule under the rules that every check has, if it fails that way too, as early. */
  private Optional<ScheduleAttempt> withoutThisCheck() {
    ScheduleDriver driver = attempt.driver();
    return Optional.of(driver.runningAs(SharedStackCases.SYMPTOMS).runAlone(attempt.input()))
        .filter(again -> again.failed() && again.fault().step() <= attempt.fault().step());
  }

  private int specificity(boolean exact, boolean failsWithoutThisCheck) {
    ScheduleCheck check = attempt.driver().check();
    if (attempt.ending().isAtStartUp()) {
      return Specificity.AT_START_UP;
    }
    // The shrinker has tried private stacks, so the sharing is part of the cause.
    if (failsWithoutThisCheck
        && attempt.input().sharesStacks()
        && !check.judge().equals(SharedStackCases.CONTENTS.judge())) {
      return Specificity.INCIDENTAL;
    }
    if (exact) {
      return Specificity.EXACT;
    }
    return check.suspect().test(attempt.input()) ? Specificity.LIKELY : Specificity.INCIDENTAL;
  }

  /** What one check watches can change how a fault shows, so the run without that is preferred. */
  private String faultId(Optional<ScheduleAttempt> unwatched, boolean needsSignal) {
    if (attempt.hung() && !attempt.isExact()) {
      return FaultId.ofHang(attempt.lastAction());
    }
    Schedule schedule = attempt.input();
    RunConditions conditions = schedule.conditions();
    List<Boolean> needs =
        List.of(
            schedule.sharesStacks(),
            !schedule.onOneThread().equals(schedule),
            conditions.pageSize() != 0,
            conditions.failingCall() != 0,
            schedule.hasExtremeStack(),
            needsSignal);
    // Frames that a shared stack has lost can make a run fail in any way.
    if (unwatched.isPresent() && schedule.sharesStacks()) {
      return FaultId.of(needs);
    }
    Finding finding = unwatched.orElse(attempt).fault();
    return FaultId.of(
        needs,
        finding.headline(),
        attempt.driver().supervisor().symbols().functions(finding.frames()));
  }

  /** The run with the fewest signals that still fails, if the failure needs a signal. */
  private Optional<ScheduleAttempt> firstHarmfulSignal() {
    int harmful = attempt.ending().interruptions();
    if (harmful == 0) {
      return Optional.empty();
    }
    Optional<String> withoutSignals = headline(withSignals(0));
    if (withoutSignals.equals(headline(attempt))) {
      return Optional.empty();
    }
    ScheduleAttempt least = attempt;
    for (int harmless = 0; harmful - harmless > 1; ) {
      int middle = (harmless + harmful) / 2;
      ScheduleAttempt fewer = withSignals(middle);
      if (fewer.failed() && !headline(fewer).equals(withoutSignals)) {
        harmful = middle;
        least = fewer;
      } else {
        harmless = middle;
      }
    }
    return Optional.of(least);
  }

  private static Optional<String> headline(ScheduleAttempt attempt) {
    return attempt.finding().map(Finding::headline);
  }

  /** Steps through a run that broke down, which can show the register that the library lost. */
  private Optional<ScheduleAttempt> withCallsFollowed() {
    return attempt.driver().check().watched().contains(Watch.CALLS) && !attempt.isExact()
        ? Optional.of(withSignals(0)).filter(ScheduleAttempt::failed)
        : Optional.empty();
  }

  private ScheduleAttempt withSignals(int count) {
    Schedule schedule = attempt.input();
    // The hang is already proved, and stepping counts as progress.
    Duration limit = attempt.hung() ? Supervisor.SHORT_TIME_LIMIT : Supervisor.TIME_LIMIT;
    return attempt
        .driver()
        .runAlone(schedule.under(schedule.conditions().withSignals(count)), limit);
  }

  private static List<StepView> steps(ScheduleAttempt shown) {
    Map<String, String> occupants = new TreeMap<>();
    List<StepView> steps = new ArrayList<>();
    for (Move move : shown.run().plan().writtenThrough(shown.fault().step())) {
      if (move.operation() == Operation.FINISH || move.operation() == Operation.DESTROY) {
        int ended = move.operation() == Operation.FINISH ? move.actor() : move.step().target();
        occupants.values().remove(Actors.name(ended));
      }
      if (move.operation().switches() && move.stack().isShared()) {
        occupants.put(Actors.stackName(move.stack().shared()), Actors.name(move.next()));
      }
      steps.add(
          new StepView(
              ScheduleWriter.line(move),
              Actors.name(move.actor()),
              Actors.name(move.next()),
              new TreeMap<>(occupants)));
    }
    return steps;
  }
}
