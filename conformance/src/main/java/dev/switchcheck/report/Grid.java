package dev.switchcheck.report;

import dev.switchcheck.results.CellLabel;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Results laid out as checks by cells. */
record Grid(List<CellLabel> columns, List<CheckRow> rows) {
  /** One check; a cell in which it was not asked for has no result. */
  record CheckRow(String check, String family, Map<CellLabel, Result> results) {
    Optional<Status> status(CellLabel column) {
      return Optional.ofNullable(results.get(column)).map(Result::status);
    }
  }

  /** One check, or several of a family that fared alike. */
  record GridLine(String label, List<Optional<Status>> statuses) {}

  /** A heading over {@code width} columns, from the index {@code start}. */
  record Span(String label, int start, int width) {}

  static Grid of(List<Result> results, Comparator<Result> order) {
    Map<String, CheckRow> rows = new LinkedHashMap<>();
    for (Result result : results.stream().sorted(order).toList()) {
      rows.computeIfAbsent(
              result.check(), check -> new CheckRow(check, result.family(), new HashMap<>()))
          .results()
          .put(result.cell(), result);
    }
    return new Grid(
        results.stream().map(Result::cell).distinct().toList(), List.copyOf(rows.values()));
  }

  /** A family takes one line, but for those of its checks that stand out. */
  List<GridLine> lines() {
    List<GridLine> lines = new ArrayList<>();
    for (String family : rows.stream().map(CheckRow::family).distinct().toList()) {
      List<GridLine> own =
          rows.stream()
              .filter(row -> row.family().equals(family))
              .map(row -> new GridLine(row.check(), columns.stream().map(row::status).toList()))
              .toList();
      boolean alike = own.stream().map(GridLine::statuses).distinct().count() == 1;
      List<GridLine> folded =
          own.stream()
              .filter(
                  line ->
                      alike || line.statuses().stream().allMatch(Optional.of(Status.PASS)::equals))
              .toList();
      if (folded.size() > 1) {
        lines.add(
            new GridLine(
                family + " (" + folded.size() + (alike ? ")" : " of " + own.size() + ")"),
                folded.get(0).statuses()));
      }
      own.stream().filter(line -> folded.size() < 2 || !folded.contains(line)).forEach(lines::add);
    }
    return lines;
  }

  /** The rows of headings: the architecture, and each other level that tells columns apart. */
  List<List<Span>> headings() {
    List<List<Span>> headings = new ArrayList<>();
    int groups = 1;
    for (int level = 0; level < CellLabel.LEVELS; level++) {
      List<Span> spans = spans(level);
      if (spans.size() > groups
          || level == CellLabel.ARCH_LEVEL
          || (level < CellLabel.RUNNER_LEVEL && varies(level))) {
        headings.add(spans);
      }
      groups = spans.size();
    }
    return headings;
  }

  /** What all columns have in common and no heading says, such as "mylib gcc -O2". */
  String title() {
    CellLabel first = columns.get(0);
    List<String> words = List.of(first.subject(), "", first.compiler(), "-" + first.level());
    return IntStream.range(0, words.size())
        .filter(level -> level != CellLabel.ARCH_LEVEL && !varies(level))
        .mapToObj(words::get)
        .collect(Collectors.joining(" "));
  }

  private boolean varies(int level) {
    return columns.stream().map(column -> column.levels().get(level)).distinct().count() > 1;
  }

  private List<Span> spans(int level) {
    List<Span> spans = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= columns.size(); end++) {
      List<String> path = columns.get(start).levels().subList(0, level + 1);
      if (end == columns.size() || !columns.get(end).levels().subList(0, level + 1).equals(path)) {
        spans.add(new Span(path.get(level), start, end - start));
        start = end;
      }
    }
    return spans;
  }
}
