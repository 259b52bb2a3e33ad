package dev.switchcheck.bench;

import dev.switchcheck.results.Figure;
import java.util.List;
import java.util.stream.Stream;

/** The samples of one measure in one cell so far, or why there are none. */
record Series(Figure.State state, String message, List<Double> samples) {
  static Series begin(String note) {
    return new Series(Figure.State.MEASURED, note, List.of());
  }

  static Series without(Figure.State state, String reason) {
    return new Series(state, reason, List.of());
  }

  boolean isMeasured() {
    return state == Figure.State.MEASURED;
  }

  Series with(double sample) {
    return new Series(state, message, Stream.concat(samples.stream(), Stream.of(sample)).toList());
  }

  double median() {
    return quantile(0.5);
  }

  /** The interquartile range, over the median. */
  double spread() {
    return median() == 0 ? 0 : (quantile(0.75) - quantile(0.25)) / median();
  }

  private double quantile(double share) {
    List<Double> sorted = samples.stream().sorted().toList();
    double place = share * (sorted.size() - 1);
    double below = sorted.get((int) place);
    return below + place % 1 * (sorted.get((int) Math.ceil(place)) - below);
  }
}
