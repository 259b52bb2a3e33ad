package dev.switchcheck.report;

import dev.switchcheck.check.Specificity;
import dev.switchcheck.check.StepView;
import dev.switchcheck.host.Shell;
import dev.switchcheck.results.CellLabel;
import dev.switchcheck.results.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One group as plain text; replay files are relative to {@code out}. */
record Explanation(ResultGroup group, List<String> alsoBroken, Path out) {
  private static final int FIRST_SHOWN = 4;
  private static final int LAST_SHOWN = 6;
  private static final String BY_CHANCE = "Seen while checking: ";

  /** In a replay file this asks for single-stepping. A reader would take it for a condition. */
  private static final String STEPPED = "signals 0";

  String verdict() {
    return group.lead().status().toString().toUpperCase(Locale.ROOT);
  }

  /** What follows the verdict on the first line. */
  String heading() {
    CellLabel column = group.lead().failingCell();
    return Text.oneLine(group.topic() + "  " + column.subject() + "  " + column.build());
  }

  String body() {
    Result result = group.lead();
    StringBuilder text = new StringBuilder(result.headline().indent(2));
    result.message().lines().skip(1).forEach(detail -> text.append(detail.indent(4)));
    Result.Failure failure = result.failure();
    if (failure != null) {
      text.append(
          Text.wrap(
              "  ",
              (failure.specificity() == Specificity.INCIDENTAL ? BY_CHANCE : "") + failure.rule()));
      if (!failure.schedule().isEmpty()) {
        List<String> steps = failure.schedule().stream().map(StepView::words).toList();
        text.append(Text.fill("  " + length(failure) + ":  ", elide(steps), " / "));
      }
      List<String> given =
          failure.setting().stream().filter(line -> !line.equals(STEPPED)).toList();
      if (!given.isEmpty()) {
        text.append(Text.fill("  given:  ", elide(given), " / "));
      }
    }
    if (!alsoBroken.isEmpty()) {
      text.append(Text.wrap("  the same fault breaks ", String.join(", ", alsoBroken)));
    }
    if (!group.otherCells().isEmpty()) {
      text.append(Text.wrap("  the same in ", Text.some(group.otherCells(), 3)));
    }
    if (result.seed() != null && result.breached()) {
      text.append("  found with --seed " + result.seed() + "\n");
    }
    if (result.replay() != null) {
      String file = out.resolve(result.replay()).toString();
      text.append("  switchcheck replay " + Shell.path(file) + "\n");
    }
    return Text.printable(text.toString());
  }

  private static String length(Result.Failure failure) {
    return Text.count(failure.schedule().size(), "step") + ", shrunk from " + failure.shrunkFrom();
  }

  private static List<String> elide(List<String> lines) {
    int hidden = lines.size() - FIRST_SHOWN - LAST_SHOWN;
    if (hidden <= 2) {
      return lines;
    }
    List<String> shown = new ArrayList<>(lines.subList(0, FIRST_SHOWN));
    shown.add("... " + hidden + " more ...");
    shown.addAll(lines.subList(lines.size() - LAST_SHOWN, lines.size()));
    return shown;
  }

  @Override
  public String toString() {
    return verdict() + " " + heading() + "\n" + body();
  }
}
