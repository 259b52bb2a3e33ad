package dev.switchcheck.search;

import dev.switchcheck.check.Sample;
import dev.switchcheck.protocol.Ending;
import dev.switchcheck.protocol.Supervisor;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes a failing case small. Its budget counts runs and not time, so that a seed repeats. */
final class Shrinker<C> {
  static final int RUNS_FOR_GENERATOR = 40;
  static final int RUNS_FOR_DRIVER = 400;

  private static final int RUNS_PER_HANG = 20;
  private static final int ROUNDS_PER_RUN = 20;

  private final Driver<C> driver;
  private final Attempt<C> confirmed;
  private final Set<C> tried = new HashSet<>();
  private Attempt<C> best;
  private int runsLeft;

  Shrinker(Driver<C> driver, Attempt<C> confirmed) {
    this.driver = driver;
    this.confirmed = confirmed;
    best = confirmed;
    tried.add(confirmed.input());
  }

  /** Takes the generator's simpler cases first, if the case is a random one, then the driver's. */
  Attempt<C> shrink(Optional<Sample<C>> sample) {
    runsLeft = RUNS_FOR_GENERATOR;
    for (Optional<Sample<C>> next = sample; next.isPresent(); ) {
      next =
          next.get()
              .simpler()
              .takeWhile(any -> runsLeft > 0)
              .filter(this::adoptsSample)
              .findFirst();
    }
    runsLeft = RUNS_FOR_DRIVER;
    for (boolean improved = true; improved; ) {
      improved = adoptsAnyOf(driver.simpler(best.upToFailure()));
    }
    // A fixed case is plain already. If it got no shorter, there is no need to wait for its hang
    // again.
    if (sample.isEmpty() && confirmed.hung() && best.hung() && size(best) == size(confirmed)) {
      return confirmed;
    }
    // Candidates ran with the short time limit. The reported one must fail with the usual limit.
    for (C input : List.of(driver.normalized(best.upToFailure()), best.input())) {
      Attempt<C> again = input.equals(confirmed.input()) ? confirmed : driver.runAlone(input);
      if (again.failed() && (again.isExact() || !best.isExact())) {
        return again;
      }
    }
    // The short time limit can fake a hang, so fall back to the confirmed failure.
    return best.hung() ? confirmed : best;
  }

  private boolean adoptsSample(Sample<C> sample) {
    runsLeft--;
    C candidate = driver.withConditionsOf(sample.value(), confirmed.input());
    return driver.steps(candidate) < size(best) && adopts(candidate);
  }

  private boolean adoptsAnyOf(Iterator<C> candidates) {
    C current = best.upToFailure();
    while (runsLeft > 0 && candidates.hasNext()) {
      C candidate = candidates.next();
      if (!candidate.equals(current) && adopts(candidate)) {
        return true;
      }
    }
    return false;
  }

  /** Runs the candidate, and keeps it if it shows the same kind of failure in no more steps. */
  private boolean adopts(C candidate) {
    C input = driver.normalized(candidate);
    if (driver.steps(input) == 0 || !tried.add(input)) {
      return false;
    }
    Attempt<C> attempt = driver.runAlone(input, Supervisor.SHORT_TIME_LIMIT);
    boolean slow = attempt.hung() || attempt.ending().kind() == Ending.Reason.OUT_OF_MEMORY;
    runsLeft -= 1 + attempt.rounds() / ROUNDS_PER_RUN + (slow ? RUNS_PER_HANG : 0);
    boolean sameKind =
        attempt.isExact()
            || (attempt.failed() && !best.isExact() && (!attempt.hung() || best.hung()));
    if (sameKind && size(attempt) <= size(best)) {
      best = attempt;
      return true;
    }
    return false;
  }

  private int size(Attempt<C> failure) {
    return driver.steps(failure.upToFailure());
  }
}
