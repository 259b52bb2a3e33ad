package dev.switchcheck.bench;

import dev.switchcheck.build.Cell;
import dev.switchcheck.campaign.Runners;
import dev.switchcheck.host.Completed;
import dev.switchcheck.host.LocalRunner;
import dev.switchcheck.results.Benchmark;
import dev.switchcheck.results.Figure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Measures cells in turns, so that whatever else the machine does falls on all of them alike. */
public record BenchRounds(Runners runners, int count) {
  /** All building is over before the first sample, and one sample is taken at a time. */
  public Benchmark run(List<Cell> cells) {
    List<BenchSubject> subjects =
        cells.parallelStream().map(cell -> new BenchSubject(cell, runners)).toList();
    try {
      for (int round = 0; round < count; round++) {
        for (Measure measure : Measure.values()) {
          for (int turn = 0; turn < subjects.size(); turn++) {
            subjects.get((round + turn) % subjects.size()).sample(measure);
          }
        }
      }
      return new Benchmark(Benchmark.FORMAT, count, cpu(), figures(subjects));
    } finally {
      subjects.forEach(BenchSubject::close);
    }
  }

  /** A virtual machine often hides the model's name, but not its numbers. */
  private @Nullable String cpu() {
    Completed listing =
        new LocalRunner()
            .run(
                "LC_ALL=C lscpu | grep -E '^ *(Model name|CPU family|Model):'",
                Duration.ofMinutes(1));
    return listing.succeeded()
        ? listing
            .output()
            .lines()
            .map(line -> line.replaceFirst("^ *Model name:", "").strip().replaceAll(": +", " "))
            .collect(Collectors.joining(", "))
        : null;
  }

  private static List<Figure> figures(List<BenchSubject> subjects) {
    List<Figure> figures = new ArrayList<>();
    for (Measure measure : Measure.values()) {
      for (BenchSubject subject : subjects) {
        double base =
            subjects.stream()
                .filter(other -> other.build().equals(subject.build()))
                .map(other -> other.series(measure))
                .filter(Series::isMeasured)
                .mapToDouble(Series::median)
                .findFirst()
                .orElse(0);
        figures.add(subject.figure(measure, base));
      }
    }
    return figures;
  }
}
