package dev.switchcheck.report;

import dev.switchcheck.results.Benchmark;
import dev.switchcheck.results.Figure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** A benchmark as text. The HTML report uses the same words. */
public record BenchmarkTable(Benchmark benchmark) {
  /** The figures as text for a terminal. */
  public String render() {
    int width =
        benchmark.results().stream().mapToInt(figure -> figure.subject().length()).max().orElse(1);
    StringBuilder text = new StringBuilder();
    for (List<Figure> build : byBuild()) {
      text.append((build.get(0).cell().setting() + "\n" + caveat(build.get(0))).strip())
          .append('\n');
      for (List<Figure> measure : byMeasure(build)) {
        text.append("  ").append(measure.get(0).title()).append('\n');
        for (Figure figure : measure) {
          text.append("    ")
              .append(StringUtils.rightPad(Text.oneLine(figure.subject()), width))
              .append("  ")
              .append(words(figure))
              .append('\n');
        }
      }
      text.append('\n');
    }
    troubles().forEach(trouble -> text.append(trouble).append("\n\n"));
    return Text.printable(text + Text.wrap("", key()));
  }

  /** In full, the messages of which the table shows only the first line. */
  List<String> troubles() {
    return benchmark.results().stream()
        .filter(figure -> figure.message().contains("\n"))
        .map(figure -> figure.subject() + ": " + figure.message().strip().replace("\n", "\n  "))
        .distinct()
        .toList();
  }

  String key() {
    return "CPU: "
        + Objects.requireNonNullElse(benchmark.cpu(), "unknown")
        + ". Medians of "
        + Text.count(benchmark.rounds(), "interleaved round")
        + "; less is better. Spread is the interquartile range over the median. "
        + "Ratios are to the first subject that has a figure.";
  }

  List<List<Figure>> byBuild() {
    return group(benchmark.results(), figure -> figure.cell().setting());
  }

  static List<List<Figure>> byMeasure(List<Figure> figures) {
    return group(figures, Figure::measure);
  }

  private static List<List<Figure>> group(List<Figure> figures, Function<Figure, String> key) {
    return List.copyOf(
        figures.stream()
            .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
            .values());
  }

  static String caveat(Figure figure) {
    return figure.cell().emulator() == null
        ? ""
        : "Under QEMU, times mean nothing, and memory includes the emulator's own.";
  }

  /** The median, spread and ratio in columns, or why there are none. */
  static String words(Figure figure) {
    String headline = figure.message().lines().findFirst().orElse("");
    if (figure.median() == null) {
      return figure.status().name().toLowerCase(Locale.ROOT) + ": " + headline;
    }
    String format = figure.unit().equals("ns") ? "%,10.1f %-2s" : "%,10.0f %-2s";
    Double spread = figure.spread();
    return String.format(Locale.ROOT, format, figure.median(), figure.unit())
        + (spread == null ? "" : String.format(Locale.ROOT, "  spread %3.0f%%", 100 * spread))
        + (figure.ratio() == null ? "" : String.format(Locale.ROOT, " %7.2fx", figure.ratio()))
        + (headline.isEmpty() ? "" : "  (" + headline + ")")
        + (figure.cell().prebuilt() == null ? "" : "  (prebuilt " + figure.cell().prebuilt() + ")");
  }
}
