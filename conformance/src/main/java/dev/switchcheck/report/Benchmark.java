package dev.switchcheck.report;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** The whole of bench.json. */
public record Benchmark(int format, int rounds, List<Figure> results) {
  public static final int FORMAT = 1;
  static final String FILE_NAME = "bench.json";

  public static Benchmark read(Path file) {
    return Json.read(file, FORMAT, Benchmark.class);
  }

  /** As for checks: 1 if a subject broke down, 2 if the harness did or nothing was measured. */
  public int exitStatus() {
    Set<Figure.State> states = results.stream().map(Figure::status).collect(Collectors.toSet());
    Status verdict = states.contains(Figure.State.MEASURED) ? Status.PASS : Status.ERROR;
    verdict = states.contains(Figure.State.FAILED) ? Status.FAIL : verdict;
    return (states.contains(Figure.State.ERROR) ? Status.ERROR : verdict).exitStatus();
  }

  /** The figures as text for a terminal. */
  public String table() {
    int width = results.stream().mapToInt(figure -> figure.subject().length()).max().orElse(1);
    StringBuilder text = new StringBuilder();
    for (List<Figure> build : byBuild()) {
      text.append((build.get(0).build() + "\n" + build.get(0).caveat()).strip()).append('\n');
      for (List<Figure> measure : byMeasure(build)) {
        text.append("  ").append(measure.get(0).title()).append('\n');
        for (Figure figure : measure) {
          text.append("    ")
              .append(StringUtils.rightPad(Text.oneLine(figure.subject()), width))
              .append("  ")
              .append(figure.words())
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
    return results.stream()
        .filter(figure -> figure.message().contains("\n"))
        .map(figure -> figure.subject() + ": " + figure.message().strip().replace("\n", "\n  "))
        .distinct()
        .toList();
  }

  String key() {
    return "Medians of "
        + Text.count(rounds, "interleaved round")
        + "; less is better. Spread is the interquartile range over the median. "
        + "Ratios are to the first subject that has a figure.";
  }

  List<List<Figure>> byBuild() {
    return group(results, Figure::build);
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
}
