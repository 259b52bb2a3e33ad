package dev.switchcheck.report;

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
  public String render(Digest digest) {
    List<String> parts = new ArrayList<>();
    parts.add(new TextMatrix(digest.grid(), colour).render());
    digest.stories().forEach(story -> parts.add(tell(story)));
    parts.add(
        Text.printable(
            digest.asides().stream()
                .map(line -> Text.wrap("", line))
                .collect(Collectors.joining())));
    parts.add(Text.printable(KnownFailures.of(digest.run())));
    parts.add(
        Mark.of(digest.verdict()).paint(digest.tally(), colour)
            + "; "
            + Text.oneLine(digest.seeds())
            + "\n");
    return parts.stream().filter(part -> !part.isEmpty()).collect(Collectors.joining("\n"));
  }

  /** One result in full. */
  public String explain(Result result) {
    return tell(new Story(List.of(result)));
  }

  private String tell(Story story) {
    Explanation text = new Explanation(story, out);
    return Mark.of(story.lead().status()).paint(text.verdict(), colour)
        + " "
        + text.heading()
        + "\n"
        + text.body();
  }
}
