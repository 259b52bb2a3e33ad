package dev.switchcheck.report;

import dev.switchcheck.results.Result;
import dev.switchcheck.results.Results;
import dev.switchcheck.results.Status;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides what every report leads with, and what it folds. */
public final class ReportOutline {
  private final Results run;
  private final Grid grid;
  private final List<Result> ranked;

  /** The breaches of each fault, the one that tells it first. */
  private final Map<List<Object>, List<Result>> faults;

  /** The catalogue is the ids of all checks, in order. */
  public ReportOutline(Results run, List<String> catalogue) {
    this.run = run;
    grid = Grid.of(run.results(), Result.inOrderOf(catalogue));
    Comparator<Result> plainestFirst =
        Comparator.comparing((Result result) -> -result.specificity())
            .thenComparing(result -> Objects.requireNonNullElse(result.steps(), 0))
            .thenComparing(Result.inOrderOf(catalogue));
    ranked =
        run.results().stream()
            .filter(result -> result.status() == Status.FAIL || result.status() == Status.WARN)
            .filter(Result::breached)
            .sorted(
                Comparator.comparing(Result::status)
                    .thenComparing(ReportOutline::isOmission)
                    .thenComparing(plainestFirst))
            .toList();
    faults =
        ranked.stream()
            .sorted(Comparator.comparing(Result::status).thenComparing(plainestFirst))
            .collect(Collectors.groupingBy(Result::faultKey));
  }

  private static boolean isOmission(Result result) {
    return result.failure() != null && result.failure().omission();
  }

  private List<Result> sameFault(Result result) {
    return faults.getOrDefault(result.faultKey(), List.of());
  }

  private boolean isLead(Result result) {
    return sameFault(result).get(0).equals(result);
  }

  Explanation explain(ResultGroup group, Path out) {
    List<String> alsoBroken =
        group.results().stream()
            .filter(ranked::contains)
            .flatMap(result -> sameFault(result).stream())
            .map(Result::check)
            .filter(check -> !group.checks().contains(check))
            .distinct()
            .toList();
    return new Explanation(group, alsoBroken, out);
  }

  Results run() {
    return run;
  }

  Grid grid() {
    return grid;
  }

  /** What is told in full: errors, the most specific breaches, then stale known failures. */
  List<ResultGroup> groups() {
    return Stream.of(
            ResultGroup.group(having(Status.ERROR), Result::message),
            ResultGroup.ofBreaches(ranked.stream().filter(this::isLead)),
            ResultGroup.group(
                Stream.concat(having(Status.FAIL), having(Status.WARN))
                    .filter(result -> !result.breached()),
                result -> List.of(result.status(), result.message())))
        .flatMap(List::stream)
        .toList();
  }

  /** The breaches that a group speaks for. */
  List<Result> folded() {
    return ranked.stream().filter(result -> !isLead(result)).toList();
  }

  Stream<Result> having(Status status) {
    return run.results().stream().filter(result -> result.status() == status);
  }

  /** A sentence for each thing that passes left out, and for what did not run. */
  List<String> asides() {
    List<String> lines = new ArrayList<>();
    having(Status.PASS)
        .flatMap(pass -> Stream.of(pass.message().split("; ")))
        .filter(remark -> remark.startsWith("left out"))
        .collect(Collectors.groupingBy(remark -> remark, LinkedHashMap::new, Collectors.counting()))
        .forEach(
            (remark, count) -> lines.add(count + (count == 1 ? " pass " : " passes ") + remark));
    lines.addAll(reasons(Status.SKIPPED));
    if (nothingRan()) {
      lines.addAll(reasons(Status.UNSUPPORTED));
    }
    return lines;
  }

  /** The status that stands for the whole run. */
  Status verdict() {
    return switch (run.exitStatus()) {
      case 0 -> nothingRan() ? Status.SKIPPED : Status.PASS;
      case 1 -> Status.FAIL;
      default -> Status.ERROR;
    };
  }

  /** A sentence for each reason that checks have this status, with the checks and where. */
  List<String> reasons(Status status) {
    return ResultGroup.group(having(status), Result::message).stream()
        .map(
            group ->
                "%s %s on %s: %s"
                    .formatted(
                        status,
                        Text.some(group.checks(), 3),
                        Text.some(
                            group.results().stream().map(Result::arch).distinct().toList(), 3),
                        group.lead().headline()))
        .toList();
  }

  private boolean nothingRan() {
    return run.results().stream().noneMatch(result -> result.status().ran());
  }

  /** For example: 80 pass, 2 fail, 6 unsupported. */
  String tally() {
    String counts =
        Stream.of(Status.values())
            .filter(status -> having(status).findAny().isPresent())
            .map(status -> having(status).count() + " " + status)
            .collect(Collectors.joining(", "));
    Results.Shard shard = run.shard();
    return (nothingRan() ? "No check ran" + (counts.isEmpty() ? "" : ": ") : "")
        + counts
        + (shard == null ? "" : " in shard " + shard.index() + "/" + shard.count());
  }

  String seedOf(Result result) {
    return Objects.requireNonNullElse(result.seed(), run.seed());
  }

  /** For example: seed 42. */
  String seeds() {
    List<String> seeds = run.results().stream().map(this::seedOf).distinct().toList();
    return seeds.size() > 1 ? "seeds " + Text.some(seeds, 4) : "seed " + run.seed();
  }
}
