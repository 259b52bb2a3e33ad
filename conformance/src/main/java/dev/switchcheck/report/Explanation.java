package dev.switchcheck.report;

import dev.switchcheck.runner.Shell;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** One story as plain text; replay files are relative to {@code out}. */
record Explanation(Story story, Path out) {
  private static final int FIRST_SHOWN = 4;
  private static final int LAST_SHOWN = 6;

  String verdict() {
    return story.lead().status().toString().toUpperCase(Locale.ROOT);
  }

  /** What follows the verdict on the first line. */
  String heading() {
    Column column = story.lead().column();
    return Text.oneLine(story.topic() + "  " + column.subject() + "  " + column.build());
  }

  String body() {
    Result result = story.lead();
    StringBuilder text = new StringBuilder(result.headline().indent(2));
    result.message().lines().skip(1).forEach(detail -> text.append(detail.indent(4)));
    Result.Failure failure = result.failure();
    if (failure != null) {
      text.append(Text.wrap("  ", failure.rule()));
      if (!failure.schedule().isEmpty()) {
        List<String> steps = failure.schedule().stream().map(Moment::words).toList();
        text.append(Text.fill("  " + length(failure) + ":  ", elide(steps), " / "));
      }
      if (!failure.setting().isEmpty()) {
        text.append(Text.fill("  given:  ", elide(failure.setting()), " / "));
      }
    }
    if (!story.otherCells().isEmpty()) {
      text.append(Text.wrap("  the same in ", Text.some(story.otherCells(), 3)));
    }
    if (result.seed() != null && result.breached()) {
      text.append("  found with --seed " + result.seed() + "\n");
    }
    if (result.replay() != null) {
      String file = out.resolve(result.replay()).toString();
      text.append("  switchcheck replay " + Shell.quote(file.replaceFirst("^-", "./-")) + "\n");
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
