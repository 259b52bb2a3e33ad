package dev.switchcheck.results;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The whole of bench.json. */
public record Benchmark(
    int format, int rounds, @Omissible @Nullable String cpu, List<Figure> results) {
  public static final int FORMAT = 1;
  public static final String FILE_NAME = "bench.json";

  public static Benchmark read(Path file) {
    return StoredJson.read(file, FORMAT, Benchmark.class);
  }

  /** As for checks: 1 if a subject broke down, 2 if the harness did or nothing was measured. */
  public int exitStatus() {
    Set<Figure.State> states = results.stream().map(Figure::status).collect(Collectors.toSet());
    Status verdict = states.contains(Figure.State.MEASURED) ? Status.PASS : Status.ERROR;
    verdict = states.contains(Figure.State.FAILED) ? Status.FAIL : verdict;
    return (states.contains(Figure.State.ERROR) ? Status.ERROR : verdict).exitStatus();
  }

  public String toJson() {
    return StoredJson.write(this);
  }
}
