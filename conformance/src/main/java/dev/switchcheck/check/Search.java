package dev.switchcheck.check;

import dev.switchcheck.judge.Signals;
import dev.switchcheck.schedule.Plan;
import dev.switchcheck.schedule.Schedule;
import dev.switchcheck.supervisor.Supervisor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Looks for a schedule that breaks a check, then confirms and shrinks it in fresh processes. */
record Search(Bench bench, Testbed testbed) {
  /** A leak must not pile up until it fails a check that is about something else. */
  private static final int SCHEDULES_PER_PROCESS = 500;

  /** A round trip to a container costs about as much as a schedule. */
  private static final int STEPS_PER_BATCH = 800;

  Outcome run() {
    if (canSpareSharedStacks()
        && testbed.cell().port().isKnownToFail(Trials.SHARED_STACK_CONTENTS)) {
      return onPrivateStacks();
    }
    int tries = 0;
    Optional<String> note = Optional.empty();
    for (Schedule pinned : bench.trials().cases().apply(bench.abilities())) {
      Plan plan = bench.plan(pinned);
      if (plan.schedule().steps().equals(pinned.steps())) {
        tries++;
        Attempt attempt = bench.attempt(plan, true, Supervisor.PATIENCE);
        if (attempt.failed()) {
          return report(attempt, Optional.empty(), tries, new History());
        }
        Optional<String> gap = Signals.gap(attempt.run());
        if (gap.isPresent()) {
          return new Outcome.Skipped(gap.get());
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
      History earlier = new History();
      int batch = Math.max(1, STEPS_PER_BATCH / effort.length());
      Deque<Sample<Schedule>> drawn = new ArrayDeque<>();
      for (int last = tries + effort.tries(); tries < last; ) {
        if (earlier.size() == SCHEDULES_PER_PROCESS) {
          earlier = new History();
        }
        int room = Math.min(last - tries, SCHEDULES_PER_PROCESS - earlier.size());
        while (drawn.size() < Math.min(room, batch)) {
          drawn.add(samples.next());
        }
        List<Plan> plans = drawn.stream().map(sample -> bench.plan(sample.value())).toList();
        for (Attempt attempt : bench.attemptSome(plans, earlier.size() == 0)) {
          tries++;
          Sample<Schedule> sample = drawn.remove();
          if (attempt.failed()) {
            return report(attempt, Optional.of(sample), tries, earlier);
          }
          earlier.add(attempt.run().plan());
        }
      }
    }
    return tries == 0
        ? new Outcome.Unsupported("the subject can run none of its schedules")
        : new Outcome.Held(tries, note.orElse(""));
  }

  private boolean canSpareSharedStacks() {
    return bench.abilities().sharedStacks() && !bench.trials().needs().contains(Need.SHARED_STACKS);
  }

  private Outcome onPrivateStacks() {
    Bench spared =
        new Bench(bench.trials(), bench.agent(), bench.abilities().withoutSharedStacks());
    Outcome outcome = new Search(spared, testbed).run();
    String why = "on private stacks only, because of " + Trials.SHARED_STACK_CONTENTS;
    return outcome instanceof Outcome.Held held
        ? new Outcome.Held(held.tries(), held.note().isEmpty() ? why : held.note() + "; " + why)
        : outcome;
  }

  /** What fails on one thread too is not about threads. */
  private Attempt withoutNeedlessThreads(Attempt attempt) {
    Schedule schedule = attempt.schedule();
    Schedule alone = schedule.onOneThread();
    if (alone.equals(schedule) || bench.plan(alone).moves().isEmpty()) {
      return attempt;
    }
    return Optional.of(bench.afresh(alone)).filter(Attempt::failed).orElse(attempt);
  }

  private Outcome report(
      Attempt failure, Optional<Sample<Schedule>> sample, int tries, History earlier) {
    Attempt first = withoutNeedlessThreads(failure);
    if (!first.isExact()
        && first.schedule().sharesStacks()
        && canSpareSharedStacks()
        && Sharing.isBroken(testbed, bench.abilities())) {
      return onPrivateStacks();
    }
    Optional<Attempt> confirmed =
        earlier.size() == 0 ? Optional.of(first) : earlier.confirm(bench, first.schedule());
    if (confirmed.isEmpty()) {
      List<String> lines = bench.describe(first);
      lines.add(
          "seen after %d other schedules in the same process, and not without them; the same --seed repeats it"
              .formatted(earlier.size()));
      return new Outcome.Broken(
          tries, String.join("\n", lines), bench.specificity(first, false), Optional.empty());
    }
    Attempt shrunk = new Shrinker(bench, confirmed.get()).shrink(sample);
    return bench.explain(
        withoutNeedlessThreads(shrunk), tries, confirmed.get().schedule().steps().size());
  }
}
