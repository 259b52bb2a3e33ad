package dev.switchcheck.report;

import dev.switchcheck.check.Specificity;
import dev.switchcheck.results.CellLabel;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Results;
import dev.switchcheck.results.Status;
import dev.switchcheck.target.Optimisation;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.tomlj.Toml;

/** The entries that would make one subject's manifest accept the failures among its results. */
record KnownFailureHint(List<Result> results) {
  private static final int LONGEST_REASON = 64;

  /** TOML that begins with a comment for each subject; empty if no check failed. */
  static String of(Results run) {
    return ResultGroup.group(run.results().stream(), Result::subject).stream()
        .map(subject -> new KnownFailureHint(subject.results()).toml())
        .filter(toml -> !toml.isEmpty())
        .collect(Collectors.joining("\n"));
  }

  private String toml() {
    long archs = results.stream().map(Result::arch).distinct().count();
    Map<String, String> tables =
        new TreeMap<>(
            Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()));
    for (ResultGroup check :
        ResultGroup.group(results.stream().filter(this::needsEntry), Result::check)) {
      List<Result> leads =
          ResultGroup.group(check.results().stream(), Result::arch).stream()
              .map(ResultGroup::lead)
              .toList();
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
    return result.status() == Status.FAIL
        && result.breached()
        && result.specificity() != Specificity.AT_START_UP;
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
    if (!alsoPasses(failed) && failures(failed.check()).allMatch(Result::cameFromFurtherBuild)) {
      // The builds before it passed, and must go on passing. Those after it were not tried.
      return "%s = { reason = %s, opt = %s }\n"
          .formatted(quote(failed.check()), quote(reason), fromFirstFailingBuild(failed.check()));
    }
    if (!alsoPasses(failed)) {
      return quote(failed.check()) + " = " + quote(reason) + "\n";
    }
    // An entry for every build would be stale in those that pass.
    return "%s = { reason = %s, compiler = %s, opt = %s }\n"
        .formatted(
            quote(failed.check()),
            quote(reason),
            failingIn(failed, CellLabel::compiler),
            failingIn(failed, CellLabel::opt));
  }

  private Stream<Result> failures(String check) {
    return results.stream().filter(result -> needsEntry(result) && result.check().equals(check));
  }

  private String fromFirstFailingBuild(String check) {
    List<String> failing = failures(check).map(result -> result.failingCell().opt()).toList();
    return Stream.concat(
            Optimisation.FURTHER_BUILDS.stream()
                .map(Optimisation::toString)
                .dropWhile(build -> !failing.contains(build)),
            failing.stream())
        .distinct()
        .map(KnownFailureHint::quote)
        .collect(Collectors.joining(", ", "[", "]"));
  }

  private String failingIn(Result failed, Function<CellLabel, String> aspect) {
    return failures(failed.check())
        .filter(other -> other.arch().equals(failed.arch()))
        .map(other -> quote(aspect.apply(other.failingCell())))
        .distinct()
        .collect(Collectors.joining(", ", "[", "]"));
  }

  private static String quote(String text) {
    return "\"" + Toml.tomlEscape(Text.oneLine(text)).toString().replace("\\'", "'") + "\"";
  }
}
