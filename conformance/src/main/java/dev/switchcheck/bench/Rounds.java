package dev.switchcheck.bench;

import dev.switchcheck.build.Cell;
import dev.switchcheck.report.Benchmark;
import dev.switchcheck.report.Figure;
import dev.switchcheck.run.Runners;
import java.util.ArrayList;
import java.util.List;

/** Measures cells in turns, so that whatever else the machine does falls on all of them alike. */
public record Rounds(Runners runners, int count) {
  /** All building is over before the first sample, and one sample is taken at a time. */
  public Benchmark run(List<Cell> cells) {
    List<Contender> contenders =
        cells.parallelStream().map(cell -> new Contender(cell, runners)).toList();
    try {
      for (int round = 0; round < count; round++) {
        for (Measure measure : Measure.values()) {
          for (int turn = 0; turn < contenders.size(); turn++) {
            contenders.get((round + turn) % contenders.size()).sample(measure);
          }
        }
      }
      return new Benchmark(Benchmark.FORMAT, count, figures(contenders));
    } finally {
      contenders.forEach(Contender::close);
    }
  }

  private static List<Figure> figures(List<Contender> contenders) {
    List<Figure> figures = new ArrayList<>();
    for (Measure measure : Measure.values()) {
      for (Contender contender : contenders) {
        double base =
            contenders.stream()
                .filter(other -> other.build().equals(contender.build()))
                .map(other -> other.series(measure))
                .filter(Series::isMeasured)
                .mapToDouble(Series::median)
                .findFirst()
                .orElse(0);
        figures.add(contender.figure(measure, base));
      }
    }
    return figures;
  }
}
