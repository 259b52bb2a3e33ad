package dev.switchcheck.run;

import dev.switchcheck.check.Effort;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.report.Result;
import dev.switchcheck.report.Results;
import dev.switchcheck.report.Status;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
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
   * Starts no round after the time is up, or after one that was not green. Gives the last round,
   * whose seed repeats it, with the tries of all the rounds.
   */
  public Results run(Effort first, Function<Effort, Results> round) {
    long start = System.nanoTime();
    SplittableRandom seeds = new SplittableRandom(first.seed());
    Results total = round.apply(first);
    while (total.exitStatus() == 0
        && !total.results().isEmpty()
        && System.nanoTime() - start < duration.toNanos()) {
      List<Result> earlier = total.results();
      Results latest =
          round.apply(new Effort(seeds.nextInt(Integer.MAX_VALUE), first.tries(), first.length()));
      List<Result> summed =
          IntStream.range(0, earlier.size())
              .mapToObj(i -> merge(earlier.get(i), latest.results().get(i)))
              .toList();
      total = new Results(latest.format(), latest.seed(), latest.shard(), summed);
    }
    return total;
  }

  /** A warning from an earlier round is not forgotten because a later one missed it. */
  private static Result merge(Result earlier, Result latest) {
    Result kept = latest.status() == Status.PASS ? earlier : latest;
    return kept.withTries(
        (int) Math.min(Integer.MAX_VALUE, (long) earlier.tries() + latest.tries()));
  }
}
