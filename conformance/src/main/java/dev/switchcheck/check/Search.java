package dev.switchcheck.check;

import dev.switchcheck.schedule.Plan;
import dev.switchcheck.schedule.Schedule;
import dev.switchcheck.supervisor.Supervisor;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Looks for a schedule that breaks a check, then confirms and shrinks it in fresh processes. */
record Search(Bench bench) {
  /** A leak must not pile up until it fails a check that is about something else. */
  private static final int SCHEDULES_PER_PROCESS = 500;

  Outcome run(Testbed testbed) {
    int tries = 0;
    Optional<String> note = Optional.empty();
    for (Schedule pinned : bench.trials().cases().apply(bench.abilities())) {
      Plan plan = bench.plan(pinned);
      if (plan.schedule().steps().equals(pinned.steps())) {
        tries++;
        Attempt attempt = bench.attempt(plan, true, Supervisor.PATIENCE);
        if (attempt.failed()) {
          return report(attempt, Optional.empty(), tries, 0);
        }
        note = note.or(() -> bench.trials().note().apply(attempt.run()));
      }
    }
    if (bench.trials().mix().isPresent()) {
      Effort effort = testbed.effort();
      Iterator<Sample<Schedule>> samples =
          testbed
              .generators()
              .schedules(
                  bench.trials().mix().get(), bench.abilities(), effort.length(), effort.seed());
      for (int i = 0; i < effort.tries(); i++) {
        tries++;
        Sample<Schedule> sample = samples.next();
        int earlier = i % SCHEDULES_PER_PROCESS;
        Attempt attempt =
            bench.attempt(bench.plan(sample.value()), earlier == 0, Supervisor.PATIENCE);
        if (attempt.failed()) {
          return report(attempt, Optional.of(sample), tries, earlier);
        }
      }
    }
    return tries == 0
        ? new Outcome.Unsupported("the subject can run none of its schedules")
        : new Outcome.Held(tries, note.orElse(""));
  }

  private Outcome report(Attempt first, Optional<Sample<Schedule>> sample, int tries, int earlier) {
    Optional<Attempt> confirmed =
        earlier == 0 ? Optional.of(first) : confirm(first.schedule(), earlier);
    if (confirmed.isEmpty()) {
      List<String> lines = bench.describe(first);
      lines.add(
          "seen after %d other schedules in the same process, and not without them; the same --seed repeats it"
              .formatted(earlier));
      return new Outcome.Broken(
          tries, String.join("\n", lines), bench.specificity(first), Optional.empty());
    }
    Attempt shrunk = new Shrinker(bench, confirmed.get()).shrink(sample);
    return bench.explain(shrunk, tries, first.schedule().steps().size());
  }

  /** A fault that needs a used pool or a filled table shows when the schedule is repeated. */
  private Optional<Attempt> confirm(Schedule schedule, int earlier) {
    for (int rounds : new int[] {1, 2, 10 * earlier}) {
      Attempt again = bench.afresh(schedule.under(schedule.conditions().withRounds(rounds)));
      if (again.failed()) {
        return Optional.of(again);
      }
    }
    return Optional.empty();
  }
}
