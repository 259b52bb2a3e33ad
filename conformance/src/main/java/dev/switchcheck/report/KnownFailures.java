package dev.switchcheck.report;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.tomlj.Toml;

/** The entries that would make one subject's manifest accept the failures among its results. */
record KnownFailures(List<Result> results) {
  private static final int LONGEST_REASON = 64;

  /** Once this check is known to fail, those about other things keep off shared stacks. */
  private static final String SHARED_STACK_CONTENTS = "shared-stack.contents";

  /** TOML that begins with a comment for each subject; empty if no check failed. */
  static String of(Results run) {
    return Story.group(run.results().stream(), Result::subject).stream()
        .map(subject -> new KnownFailures(subject.results()).toml())
        .filter(toml -> !toml.isEmpty())
        .collect(Collectors.joining("\n"));
  }

  private String toml() {
    long archs = results.stream().map(Result::arch).distinct().count();
    Map<String, String> tables =
        new TreeMap<>(
            Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()));
    for (Story check : Story.group(results.stream().filter(this::needsEntry), Result::check)) {
      List<Result> leads =
          Story.group(check.results().stream(), Result::arch).stream().map(Story::lead).toList();
      if (archs > 1 && leads.size() == archs && leads.stream().noneMatch(this::alsoPasses)) {
        tables.merge("[known-failures]\n", entry(check.lead()), String::concat);
      } else {
        leads.forEach(
            lead ->
                tables.merge(
                    "[arch." + lead.arch() + ".known-failures]\n", entry(lead), String::concat));
      }
    }
    return tables.isEmpty()
        ? ""
        : tables.entrySet().stream()
            .map(table -> table.getKey() + table.getValue())
            .collect(
                Collectors.joining(
                    "",
                    "# To accept these failures, add to the manifest of "
                        + Text.oneLine(results.get(0).subject())
                        + (hasEntries() ? ", under the same heading where it has one:\n" : ":\n"),
                    ""));
  }

  /** TOML refuses a second table of the same name. */
  private boolean hasEntries() {
    return results.stream().anyMatch(result -> result.status() == Status.KNOWN_FAILURE);
  }

  private boolean needsEntry(Result result) {
    return result.status() == Status.FAIL && result.breached() && !followsFromSharedStacks(result);
  }

  private boolean followsFromSharedStacks(Result result) {
    Result.Failure failure = result.failure();
    return failure != null
        && !result.check().contains("shared")
        && failure.setting().stream().anyMatch(line -> line.contains("shared="))
        && results.stream()
            .anyMatch(
                other ->
                    other.column().equals(result.column())
                        && other.check().equals(SHARED_STACK_CONTENTS)
                        && other.status() == Status.FAIL);
  }

  private boolean alsoPasses(Result failed) {
    return results.stream()
        .anyMatch(
            other ->
                other.check().equals(failed.check())
                    && other.arch().equals(failed.arch())
                    && other.status() == Status.PASS);
  }

  private String entry(Result failed) {
    String reason = StringUtils.abbreviate(failed.headline(), LONGEST_REASON);
    return (alsoPasses(failed)
            ? "# Other builds pass this one, and the entry would be stale for them:\n"
            : "")
        + quote(failed.check())
        + " = "
        + quote(reason)
        + "\n";
  }

  private static String quote(String text) {
    return "\"" + Toml.tomlEscape(Text.oneLine(text)).toString().replace("\\'", "'") + "\"";
  }
}
