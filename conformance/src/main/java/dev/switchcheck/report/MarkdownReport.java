package dev.switchcheck.report;

import dev.switchcheck.results.Status;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** summary.md, for a GitHub job summary. */
record MarkdownReport(ReportOutline outline, Path out) {
  /** GitHub drops a summary of more than 1 MiB. */
  private static final int MOST_GROUPS = 50;

  private static final int LONGEST_BLOCK = 4000;

  String render() {
    List<String> parts = new ArrayList<>();
    parts.add("## switchcheck: " + escape(outline.tally()) + "\n");
    parts.add(escape(outline.seeds()) + "\n");
    if (!outline.grid().columns().isEmpty()) {
      parts.add(table(outline.grid()));
    }
    List<ResultGroup> groups = outline.groups();
    for (ResultGroup group : groups.stream().limit(MOST_GROUPS).toList()) {
      Explanation text = outline.explain(group, out);
      parts.add("### " + escape(text.verdict() + " " + text.heading()) + "\n");
      parts.add(
          code(
              StringUtils.abbreviateMiddle(
                  text.body().stripTrailing().stripIndent(), " ... ", LONGEST_BLOCK)));
    }
    if (groups.size() > MOST_GROUPS) {
      parts.add("report.html has " + (groups.size() - MOST_GROUPS) + " more.\n");
    }
    outline.asides().forEach(line -> parts.add(escape(line) + "\n"));
    String entries = KnownFailureHint.of(outline.run());
    if (!entries.isEmpty()) {
      parts.add(code(entries));
    }
    return String.join("\n", parts);
  }

  private static String table(Grid grid) {
    List<String> names = grid.columns().stream().map(column -> escape(column.toString())).toList();
    StringBuilder table = new StringBuilder(row("Check", names.stream()));
    table.append(row("---", names.stream().map(name -> ":-:")));
    for (Grid.GridLine line : grid.lines()) {
      table.append(
          row(
              escape(line.label()),
              line.statuses().stream().map(status -> status.map(MarkdownReport::sign).orElse(""))));
    }
    return table.toString();
  }

  private static String row(String first, Stream<String> others) {
    return others.collect(Collectors.joining(" | ", "| " + first + " | ", " |\n"));
  }

  private static String sign(Status status) {
    String word = StatusMark.of(status).word();
    return status.exitStatus() == 0 ? word : ":x: **" + word + "**";
  }

  /** An indented block, because no text can close one, as it could a fence. */
  private static String code(String text) {
    return Text.printable(text).indent(4);
  }

  /** Escapes inline markup, and whatever would begin a list at the start of a line. */
  private static String escape(String text) {
    return Text.oneLine(text)
        .strip()
        .replaceAll("[\\\\`*_\\[\\]<>&|~#!$@]|:(?=\\S)|^[-+=]|(?<=^\\d{1,9})[.)]", "\\\\$0");
  }
}
