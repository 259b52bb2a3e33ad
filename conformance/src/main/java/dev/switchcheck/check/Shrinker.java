package dev.switchcheck.check;

import dev.switchcheck.schedule.Plan;
import dev.switchcheck.schedule.Schedule;
import dev.switchcheck.schedule.Simplifications;
import dev.switchcheck.supervisor.Ending;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes a failing schedule small, within a budget that counts runs, so that a seed repeats. */
final class Shrinker {
  private static final int GENERATOR_BUDGET = 40;
  private static final int POLISHING_BUDGET = 400;
  private static final int COST_OF_A_HANG = 20;
  private static final int ROUNDS_PER_COST = 20;
  private static final Duration IMPATIENCE = Duration.ofMillis(100);

  private final Bench bench;
  private final Attempt confirmed;
  private final Set<Schedule> tried = new HashSet<>();
  private Attempt best;
  private int budget;

  Shrinker(Bench bench, Attempt confirmed) {
    this.bench = bench;
    this.confirmed = confirmed;
    best = confirmed;
    tried.add(confirmed.schedule());
  }

  Attempt shrink(Optional<Sample<Schedule>> sample) {
    budget = GENERATOR_BUDGET;
    for (Optional<Sample<Schedule>> next = sample; next.isPresent(); ) {
      next = next.get().simpler().takeWhile(any -> budget > 0).filter(this::improves).findFirst();
    }
    budget = POLISHING_BUDGET;
    polish();
    // Candidates were given little time, so the one that is reported must fail with the usual.
    for (Schedule schedule : List.of(best.upToFailure().renamed(), best.schedule())) {
      Attempt again = bench.afresh(schedule);
      if (again.failed() && (again.isExact() || !best.isExact())) {
        return again;
      }
    }
    // A race need not show twice, but a hang that only impatience saw is none.
    return hung(best) ? confirmed : best;
  }

  private boolean improves(Sample<Schedule> sample) {
    budget--;
    Schedule candidate = sample.value().under(confirmed.schedule().conditions());
    return candidate.steps().size() < best.upToFailure().steps().size() && adopts(candidate);
  }

  private void polish() {
    for (boolean improved = true; improved && budget > 0; ) {
      improved = false;
      Schedule current = best.upToFailure();
      for (Iterator<Schedule> candidates = Simplifications.of(current);
          !improved && budget > 0 && candidates.hasNext(); ) {
        Schedule candidate = candidates.next();
        improved = !candidate.equals(current) && adopts(candidate);
      }
    }
  }

  private boolean adopts(Schedule candidate) {
    Plan plan = bench.plan(candidate.renamed());
    if (plan.moves().isEmpty() || !tried.add(plan.schedule())) {
      return false;
    }
    Attempt attempt = bench.attempt(plan, true, IMPATIENCE);
    boolean slow = hung(attempt) || attempt.run().ending().kind() == Ending.Kind.OUT_OF_MEMORY;
    budget -= 1 + attempt.run().rounds().size() / ROUNDS_PER_COST + (slow ? COST_OF_A_HANG : 0);
    boolean sameFault =
        attempt.isExact()
            || (attempt.failed() && !best.isExact() && (!hung(attempt) || hung(best)));
    if (sameFault && attempt.upToFailure().steps().size() <= best.upToFailure().steps().size()) {
      best = attempt;
      return true;
    }
    return false;
  }

  private static boolean hung(Attempt attempt) {
    return attempt.run().ending().kind() == Ending.Kind.HUNG;
  }
}
