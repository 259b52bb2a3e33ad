package dev.switchcheck.switching;

import dev.switchcheck.check.Outcome;
import dev.switchcheck.protocol.Ending;
import dev.switchcheck.search.Attempt;
import dev.switchcheck.switching.agent.Observation;
import dev.switchcheck.switching.agent.Run;
import dev.switchcheck.switching.agent.Watch;
import dev.switchcheck.switching.rules.CompiledCodeRules;
import dev.switchcheck.switching.rules.Finding;
import dev.switchcheck.switching.rules.SignalRules;
import dev.switchcheck.switching.rules.StateRules;
import dev.switchcheck.switching.schedule.Actors;
import dev.switchcheck.switching.schedule.Move;
import dev.switchcheck.switching.schedule.Operation;
import dev.switchcheck.switching.schedule.Schedule;
import dev.switchcheck.switching.schedule.ScheduleWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One run of a schedule, and what its check made of it. */
public record ScheduleAttempt(ScheduleDriver driver, Run run, Optional<Finding> finding)
    implements Attempt<Schedule> {

  @Override
  public Schedule input() {
    return run.plan().schedule();
  }

  @Override
  public Ending ending() {
    return run.ending();
  }

  @Override
  public int rounds() {
    return run.rounds().size();
  }

  @Override
  public boolean failed() {
    return finding.isPresent();
  }

  Finding fault() {
    return finding.orElseThrow();
  }

  @Override
  public boolean isExact() {
    return failed() && fault().cause() == Finding.Cause.RULE;
  }

  @Override
  public String lastAction() {
    Operation last = run.plan().move(fault().step()).operation();
    // To a context adapter, a finish is a yield like any other.
    return (last == Operation.FINISH && driver.adapter().hasContexts() ? Operation.YIELD : last)
        .verb();
  }

  @Override
  public Optional<String> whyInconclusive() {
    return SignalRules.gap(run)
        .or(() -> CompiledCodeRules.blindWalk(run))
        .or(
            () ->
                driver.check().watched().contains(Watch.LAZY_SAVE)
                    ? StateRules.noLazySave(run)
                    : Optional.empty());
  }

  @Override
  public Optional<String> remark() {
    return driver.check().note().apply(run);
  }

  /** Any clean-up that came before the failure is written out as steps. */
  @Override
  public Schedule upToFailure() {
    return run.plan().through(fault().step());
  }

  @Override
  public Outcome.Broken explain(int tries, int shrunkFrom) {
    return new ScheduleFailure(driver.onOneThread(input()).orElse(this)).explain(tries, shrunkFrom);
  }

  @Override
  public List<String> timeline() {
    int last = failed() ? fault().step() : run.plan().moves().size() - 1;
    Map<Integer, Observation.Arrived> arrivals = new HashMap<>();
    run.all(Observation.Arrived.class).forEach(seen -> arrivals.putIfAbsent(seen.step(), seen));
    List<String> lines = new ArrayList<>();
    for (int i = 0; i <= last; i++) {
      Move move = run.plan().move(i);
      String line =
          "%4s  %-32s".formatted(move.implied() ? "" : move.number(), ScheduleWriter.line(move));
      Observation.Arrived arrival = arrivals.get(i);
      if (arrival != null) {
        line +=
            " %s with sp = 0x%x".formatted(arrival.isEntry() ? "entry" : "return", arrival.sp());
      }
      if (move.evicted() != Actors.NONE) {
        line += ", evicting " + Actors.name(move.evicted());
      }
      lines.add(line.stripTrailing() + (failed() && i == last ? "  <- fails" : ""));
    }
    return lines;
  }
}
