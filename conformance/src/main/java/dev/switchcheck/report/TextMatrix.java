package dev.switchcheck.report;

import dev.switchcheck.results.CellLabel;
import dev.switchcheck.results.Status;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The matrix in characters: words if they fit, else letters, and else in several parts. */
record TextMatrix(Grid grid, boolean colour) {
  private static final int LONGEST_LABEL = 40;

  String render() {
    if (grid.columns().isEmpty()) {
      return "";
    }
    if (fits(false)) {
      return table(false);
    }
    if (fits(true)) {
      return table(true) + legend();
    }
    List<CellLabel> columns = grid.columns();
    int half = columns.size() / 2;
    return part(columns.subList(0, half)) + "\n" + part(columns.subList(half, columns.size()));
  }

  private String part(List<CellLabel> columns) {
    List<Grid.CheckRow> rows =
        grid.rows().stream()
            .filter(row -> columns.stream().anyMatch(row.results()::containsKey))
            .toList();
    return new TextMatrix(new Grid(columns, rows), colour).render();
  }

  private boolean fits(boolean letters) {
    return labelWidth() + IntStream.of(widths(letters)).sum() - gap(letters) <= Text.WIDTH;
  }

  private static int gap(boolean letters) {
    return letters ? 1 : 2;
  }

  private int labelWidth() {
    return 2
        + Stream.concat(Stream.of(grid.title()), grid.lines().stream().map(Grid.GridLine::label))
            .mapToInt(text -> label(text).length())
            .max()
            .orElseThrow();
  }

  private int[] widths(boolean letters) {
    int[] widths = new int[grid.columns().size()];
    Arrays.fill(widths, gap(letters) + (letters ? 1 : StatusMark.of(Status.ERROR).word().length()));
    List<List<Grid.Span>> upwards = new ArrayList<>(grid.headings());
    Collections.reverse(upwards);
    for (Grid.Span span : upwards.stream().flatMap(List::stream).toList()) {
      int lacking = heading(span, letters).length() + gap(letters) - width(span, widths);
      widths[span.start() + span.width() - 1] += Math.max(0, lacking);
    }
    return widths;
  }

  private String table(boolean letters) {
    int[] widths = widths(letters);
    int labelWidth = labelWidth();
    StringBuilder text = new StringBuilder();
    String corner = label(grid.title());
    for (List<Grid.Span> spans : grid.headings()) {
      text.append(StringUtils.rightPad(corner, labelWidth));
      spans.forEach(
          span -> text.append(StringUtils.rightPad(heading(span, letters), width(span, widths))));
      text.append('\n');
      corner = "";
    }
    for (Grid.GridLine line : grid.lines()) {
      text.append(StringUtils.rightPad(label(line.label()), labelWidth));
      for (int i = 0; i < widths.length; i++) {
        StatusMark mark = line.statuses().get(i).map(StatusMark::of).orElse(StatusMark.ABSENT);
        String sign = letters ? mark.letter() : mark.word();
        text.append(mark.paint(sign, colour)).append(" ".repeat(widths[i] - sign.length()));
      }
      text.append('\n');
    }
    return text.toString().replaceAll(" +\n", "\n");
  }

  private static int width(Grid.Span span, int[] widths) {
    return Arrays.stream(widths, span.start(), span.start() + span.width()).sum();
  }

  private static String heading(Grid.Span span, boolean letters) {
    return label(letters ? span.label().replaceFirst("^O.-", "") : span.label());
  }

  private static String label(String text) {
    return StringUtils.abbreviate(Text.oneLine(text), LONGEST_LABEL);
  }

  private static String legend() {
    return Stream.of(Status.values())
        .map(status -> StatusMark.of(status).letter() + " " + status)
        .collect(Collectors.joining("  ", "(", ")\n"));
  }
}
