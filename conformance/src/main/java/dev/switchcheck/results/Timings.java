package dev.switchcheck.results;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How long each check took. It is not in results.json, which the same seed must repeat. */
public final class Timings {
  private final Map<List<Object>, Duration> spent = new ConcurrentHashMap<>();

  public void add(Result result, Duration time) {
    spent.merge(key(result), time, Duration::plus);
  }

  /** Zero for a result of another run. */
  public Duration of(Result result) {
    return spent.getOrDefault(key(result), Duration.ZERO);
  }

  private static List<Object> key(Result result) {
    return List.of(result.cell(), result.check());
  }
}
