package dev.switchcheck.check;

import dev.switchcheck.agent.Agent;
import dev.switchcheck.agent.Run;
import dev.switchcheck.agent.Watch;
import dev.switchcheck.judge.Finding;
import dev.switchcheck.judge.Judge;
import dev.switchcheck.report.Moment;
import dev.switchcheck.report.Result;
import dev.switchcheck.schedule.Abilities;
import dev.switchcheck.schedule.Conditions;
import dev.switchcheck.schedule.Plan;
import dev.switchcheck.schedule.Schedule;
import dev.switchcheck.schedule.ScheduleWriter;
import dev.switchcheck.supervisor.Ending;
import dev.switchcheck.supervisor.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs schedules for one check on one agent. */
record Bench(Trials trials, Agent agent, Abilities abilities) {
  Attempt afresh(Schedule schedule) {
    return attempt(plan(schedule), true, Supervisor.PATIENCE);
  }

  Plan plan(Schedule schedule) {
    return Plan.of(schedule, abilities);
  }

  Attempt attempt(Plan plan, boolean fresh, Duration patience) {
    Judge judge = trials.judge();
    List<Run> lanes =
        agent.run(
            plan,
            fresh,
            patience,
            round ->
                round.get(0).ending().kind() == Ending.Kind.COMPLETED
                    && judge.verdict(round).isEmpty());
    return judged(lanes);
  }

  /** Tries the first few plans, one at least. Each has a single round. */
  List<Attempt> attemptSome(List<Plan> plans, boolean fresh) {
    return agent.runSome(plans, fresh).stream().map(this::judged).toList();
  }

  private Attempt judged(List<Run> lanes) {
    return new Attempt(lanes.get(0), trials.judge().verdict(lanes));
  }

  /** Words a failure that can be replayed. */
  Outcome.Broken explain(Attempt attempt, int tries, int shrunkFrom) {
    Optional<Attempt> culprit = firstHarmfulSignal(attempt);
    Attempt shown = culprit.or(() -> withCallsFollowed(attempt)).orElse(attempt);
    List<String> lines = describe(shown);
    if (culprit.isPresent()) {
      long pc = shown.run().ending().interruptedPc();
      lines.add(0, "a signal just before " + agent.symbols().describe(pc) + " does harm");
    }
    Plan plan = shown.run().plan();
    List<Moment> steps = Narration.moments(plan, shown.fault().step());
    // The exact instruction is for the message; a replay must outlast edits to the code.
    Schedule saved = shown.upToFailure().under(attempt.schedule().conditions());
    return new Outcome.Broken(
        tries,
        String.join("\n", lines),
        specificity(shown, culprit.isPresent()),
        Optional.of(new Outcome.Counterexample(shrunkFrom, ScheduleWriter.setting(saved), steps)));
  }

  List<String> describe(Attempt attempt) {
    Finding finding = attempt.fault();
    List<String> lines = new ArrayList<>(List.of(finding.headline()));
    lines.addAll(finding.details());
    lines.addAll(agent.symbols().describeFrames(finding.frames()));
    Conditions conditions = attempt.schedule().conditions();
    if (conditions.lanes() > 1) {
      lines.add(
          conditions.signals() == Conditions.UNSTEPPED
              ? "while other threads ran the same steps: a race, which need not show every time"
              : "while another thread switched at each instruction of this one's switches");
    }
    return lines;
  }

  int specificity(Attempt attempt, boolean harmedBySignal) {
    // The shrinker has tried private stacks, so the sharing is part of the cause.
    if (attempt.schedule().sharesStacks() && !trials.needs().contains(Need.SHARED_STACKS)) {
      return Result.INCIDENTAL;
    }
    if (harmedBySignal || attempt.isExact()) {
      return Result.EXACT;
    }
    return trials.suspect().test(attempt.schedule()) ? Result.LIKELY : Result.INCIDENTAL;
  }

  /** The run with the fewest signals that still fails, if it takes any. */
  private Optional<Attempt> firstHarmfulSignal(Attempt attempt) {
    int harmful = attempt.run().ending().interruptions();
    if (harmful == 0) {
      return Optional.empty();
    }
    Optional<String> withoutSignals = headline(withSignals(attempt, 0));
    if (withoutSignals.equals(headline(attempt))) {
      return Optional.empty();
    }
    Attempt least = attempt;
    for (int harmless = 0; harmful - harmless > 1; ) {
      int middle = (harmless + harmful) / 2;
      Attempt fewer = withSignals(attempt, middle);
      if (fewer.failed() && !headline(fewer).equals(withoutSignals)) {
        harmful = middle;
        least = fewer;
      } else {
        harmless = middle;
      }
    }
    return Optional.of(least);
  }

  private static Optional<String> headline(Attempt attempt) {
    return attempt.finding().map(Finding::headline);
  }

  /** A closer look at a run that broke down, for a check that can make use of one. */
  private Optional<Attempt> withCallsFollowed(Attempt attempt) {
    return trials.watched().contains(Watch.CALLS) && !attempt.isExact()
        ? Optional.of(withSignals(attempt, 0)).filter(Attempt::failed)
        : Optional.empty();
  }

  private Attempt withSignals(Attempt attempt, int count) {
    Schedule schedule = attempt.schedule();
    return afresh(schedule.under(schedule.conditions().withSignals(count)));
  }
}
