package dev.switchcheck.report;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Results as text for a terminal. */
public record TerminalReport(Path out) {
  public String render(Results results) {
    StringBuilder text = new StringBuilder();
    results.results().stream()
        .filter(result -> result.status() != Status.PASS && result.status() != Status.UNSUPPORTED)
        .forEach(result -> text.append(explain(result)));
    Map<Status, Long> counts =
        results.results().stream()
            .collect(Collectors.groupingBy(Result::status, TreeMap::new, Collectors.counting()));
    return text + counts.toString() + " seed " + results.seed() + "\n";
  }

  public String explain(Result result) {
    StringBuilder text =
        new StringBuilder(
            "%s %s  %s  %s %s -%s\n"
                .formatted(
                    result.status().toString().toUpperCase(Locale.ROOT),
                    result.check(),
                    result.subject(),
                    result.arch(),
                    result.compiler(),
                    result.opt()));
    text.append(result.message().indent(2));
    Result.Failure failure = result.failure();
    if (failure != null) {
      text.append(
          "  %d steps, shrunk from %d:  %s\n"
              .formatted(
                  failure.schedule().size(),
                  failure.shrunkFrom(),
                  Stream.concat(
                          failure.setting().stream(),
                          failure.schedule().stream().map(Moment::words))
                      .collect(Collectors.joining(" / "))));
    }
    return text.toString();
  }
}
