package dev.switchcheck.search;

import dev.switchcheck.check.CaseMix;
import dev.switchcheck.check.CheckContext;
import dev.switchcheck.check.FaultId;
import dev.switchcheck.check.NotRun;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.Sample;
import dev.switchcheck.check.SearchBudget;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tries fixed cases and then random ones. It confirms and shrinks a failure in fresh processes. */
public final class Search<C> {
  /** Keeps a leak from growing until it fails a check that is about something else. */
  static final int CASES_PER_PROCESS = 500;

  /** A round trip to a container costs about as much as a case. */
  private static final int STEPS_PER_BATCH = 800;

  private final Driver<C> driver;
  private final CheckContext context;
  private final List<String> remarks = new ArrayList<>();

  /** The cases that the current process has passed, oldest first. */
  private final List<C> earlier = new ArrayList<>();

  private Optional<Sample<C>> failingSample = Optional.empty();
  private int tries;

  public Search(Driver<C> driver, CheckContext context) {
    this.driver = driver;
    this.context = context;
  }

  public Outcome run() {
    return conclude(findFailure());
  }

  /** The first half of {@link #run}, for a check that wants to look at a failure first. */
  public Optional<Attempt<C>> findFailure() {
    return tryFixedCases().or(() -> driver.mix().flatMap(this::tryRandomCases));
  }

  /** The second half of {@link #run}. */
  public Outcome conclude(Optional<Attempt<C>> failure) {
    if (tries == 0) {
      throw NotRun.unsupported("the subject can run none of its schedules");
    }
    if (failure.isPresent()) {
      return confirm(failure.get()).map(this::shrink).orElseGet(() -> unconfirmed(failure.get()));
    }
    return new Outcome.Held(
        tries,
        Stream.concat(remarks.stream().limit(1), driver.remarks().stream())
            .collect(Collectors.joining("; ")));
  }

  private Optional<Attempt<C>> tryFixedCases() {
    for (C input : driver.fixedCases()) {
      tries++;
      if (!context.hangs().isEmpty()) {
        // Stepping through an endless loop takes several seconds.
        driver
            .unstepped(input)
            .ifPresent(quick -> skipAtKnownHang(driver.runAlone(quick, context.timeLimit())));
      }
      Attempt<C> attempt = withFullTimeLimit(driver.runAlone(input, context.timeLimit()));
      if (attempt.failed()) {
        return Optional.of(attempt);
      }
      Optional<String> doubt = attempt.whyInconclusive();
      if (doubt.isPresent()) {
        throw NotRun.skipped(doubt.get());
      }
      attempt.remark().ifPresent(remarks::add);
    }
    return Optional.empty();
  }

  private Optional<Attempt<C>> tryRandomCases(CaseMix<C> mix) {
    SearchBudget budget = context.budget();
    Iterator<Sample<C>> samples = context.generator().draw(mix, budget);
    Deque<Sample<C>> drawn = new ArrayDeque<>();
    int batch = Math.max(1, STEPS_PER_BATCH / budget.length());
    for (int left = budget.tries(); left > 0; ) {
      if (earlier.size() == CASES_PER_PROCESS) {
        earlier.clear();
      }
      while (drawn.size() < Math.min(batch, Math.min(left, CASES_PER_PROCESS - earlier.size()))) {
        drawn.add(samples.next());
      }
      List<C> inputs = drawn.stream().map(Sample::value).toList();
      for (Attempt<C> first : driver.runBatch(inputs, earlier.isEmpty(), context.timeLimit())) {
        Attempt<C> attempt = withFullTimeLimit(first);
        tries++;
        left--;
        Sample<C> sample = drawn.remove();
        if (attempt.failed()) {
          failingSample = Optional.of(sample);
          return Optional.of(attempt);
        }
        earlier.add(attempt.input());
      }
    }
    return Optional.empty();
  }

  /** Ends the check at a hang that another check reports. Any other hang gets the usual time. */
  private Attempt<C> withFullTimeLimit(Attempt<C> attempt) {
    if (!attempt.hung() || attempt.isExact() || context.hangs().isEmpty()) {
      return attempt;
    }
    skipAtKnownHang(attempt);
    return driver.runAlone(attempt.input());
  }

  private void skipAtKnownHang(Attempt<C> attempt) {
    if (attempt.hung() && !attempt.isExact()) {
      String reporter = context.hangs().get(FaultId.ofHang(attempt.lastAction()));
      if (reporter != null) {
        throw NotRun.skipped(FaultId.reportedBy(reporter));
      }
    }
  }

  /** Looks for a way to make the failure happen in a fresh process. */
  private Optional<Attempt<C>> confirm(Attempt<C> failure) {
    if (earlier.isEmpty()) {
      return Optional.of(failure);
    }
    // A fault that needs a full table or an advanced clock shows when the case is repeated.
    return IntStream.of(1, 2, 10 * earlier.size())
        .mapToObj(rounds -> driver.runAlone(driver.repeated(failure.input(), rounds)))
        .filter(Attempt::failed)
        .findFirst()
        .or(() -> confirmAfterEarlierCases(failure.input()));
  }

  /** A fault that needs what other cases left in a pool shows when their steps come first. */
  private Optional<Attempt<C>> confirmAfterEarlierCases(C failing) {
    Optional<C> joined = Optional.of(failing);
    for (int count = 1; count <= earlier.size() && joined.isPresent(); count++) {
      joined = driver.joined(earlier.get(earlier.size() - count), joined.get());
      if (Integer.bitCount(count) == 1 || count == earlier.size()) {
        Optional<Attempt<C>> again = joined.map(driver::runAlone).filter(Attempt::failed);
        if (again.isPresent()) {
          return again;
        }
      }
    }
    return Optional.empty();
  }

  private Outcome.Broken shrink(Attempt<C> confirmed) {
    return new Shrinker<>(driver, confirmed)
        .shrink(failingSample)
        .explain(tries, driver.steps(confirmed.input()));
  }

  /** It gets no replay file, because that would not show the failure. */
  private Outcome.Broken unconfirmed(Attempt<C> failure) {
    Outcome.Broken broken = failure.explain(tries, 0);
    String message =
        "%s\nseen after %d other schedules in the same process, and not without them; the same --seed repeats it"
            .formatted(broken.message(), earlier.size());
    return new Outcome.Broken(
        tries, message, broken.specificity(), broken.faultId(), Optional.empty());
  }
}
