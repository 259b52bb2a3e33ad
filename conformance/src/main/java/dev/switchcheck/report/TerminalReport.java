package dev.switchcheck.report;

import dev.switchcheck.results.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Results as text for a terminal; replay files are relative to {@code out}. */
public record TerminalReport(Path out, boolean colour) {
  public TerminalReport(Path out) {
    this(out, false);
  }

  /** The matrix, what went wrong and what was left out, and last the tally. */
  public String render(ReportOutline outline) {
    List<String> parts = new ArrayList<>();
    parts.add(new TextMatrix(outline.grid(), colour).render());
    outline.groups().forEach(group -> parts.add(tell(outline.explain(group, out))));
    parts.add(
        Text.printable(
            outline.asides().stream()
                .map(line -> Text.wrap("", line))
                .collect(Collectors.joining())));
    parts.add(Text.printable(KnownFailureHint.of(outline.run())));
    parts.add(
        StatusMark.of(outline.verdict()).paint(outline.tally(), colour)
            + "; "
            + Text.oneLine(outline.seeds())
            + "\n");
    return parts.stream().filter(part -> !part.isEmpty()).collect(Collectors.joining("\n"));
  }

  /** One result in full. */
  public String explain(Result result) {
    return tell(new Explanation(new ResultGroup(List.of(result)), List.of(), out));
  }

  private String tell(Explanation text) {
    return StatusMark.of(text.group().lead().status()).paint(text.verdict(), colour)
        + " "
        + text.heading()
        + "\n"
        + text.body();
  }
}
