package dev.switchcheck.campaign;

import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Repeats a run with fresh seeds for a while. */
public record Soak(Duration duration) {
  public static final Soak ONCE = new Soak(Duration.ZERO);

  /** Reads a duration such as 90s, 30m or 1h30m. */
  public static Soak parse(String text) {
    if (!text.matches("(?i)(?=.)([0-9]{1,4}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?")) {
      throw new Problem("\"" + text + "\" is not a duration such as 90s, 30m or 1h30m");
    }
    return new Soak(Duration.parse("PT" + text));
  }

  /**
   * Starts no round after the time is up, or after one that was not green.
   *
   * @param round gives one result for each job, always in the same order
   * @param soFar is told the sum of the rounds after each one
   */
  public List<Result> run(
      SearchBudget first,
      Function<SearchBudget, List<Result>> round,
      Consumer<List<Result>> soFar) {
    long start = System.nanoTime();
    SplittableRandom seeds = new SplittableRandom(first.seed());
    List<Result> total = round.apply(first);
    soFar.accept(total);
    while (isGreen(total) && System.nanoTime() - start < duration.toNanos()) {
      long seed = seeds.nextInt(Integer.MAX_VALUE);
      List<Result> earlier = total;
      List<Result> latest = round.apply(new SearchBudget(seed, first.tries(), first.length()));
      total =
          IntStream.range(0, earlier.size())
              .mapToObj(i -> merge(earlier.get(i), latest.get(i), seed))
              .toList();
      soFar.accept(total);
    }
    return total;
  }

  private static boolean isGreen(List<Result> results) {
    return results.stream().allMatch(result -> result.status().exitStatus() == 0)
        && results.stream().anyMatch(result -> result.status().ran());
  }

  /**
   * A breach or an error replaces the earlier result, and keeps the seed of its own round. It must
   * be the latest breach, because that one's replay file has replaced the earlier one's.
   */
  private static Result merge(Result earlier, Result latest, long seed) {
    Result kept =
        latest.breached() || latest.status() == Status.ERROR
            ? latest.withOrigin(latest.replay(), String.valueOf(seed))
            : earlier;
    return kept.withTries(
        (int) Math.min(Integer.MAX_VALUE, (long) earlier.tries() + latest.tries()));
  }
}
