package dev.switchcheck.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides what every report leads with, and what it folds. */
public final class Digest {
  private final Results run;
  private final Grid grid;
  private final List<Result> ranked;
  private final List<Result> leading = new ArrayList<>();

  /** The catalogue is the ids of all checks, in order. */
  public Digest(Results run, List<String> catalogue) {
    this.run = run;
    grid = Grid.of(run.results(), Result.inOrderOf(catalogue));
    ranked =
        run.results().stream()
            .filter(result -> result.status() == Status.FAIL || result.status() == Status.WARN)
            .filter(Result::breached)
            .sorted(
                Comparator.comparing((Result result) -> -specificity(result))
                    .thenComparing(Result::status)
                    .thenComparing(result -> Objects.requireNonNullElse(result.steps(), 0))
                    .thenComparing(Result.inOrderOf(catalogue)))
            .toList();
    for (Result result : ranked) {
      if (leading.stream().noneMatch(earlier -> speaksFor(earlier, result))) {
        leading.add(result);
      }
    }
  }

  private static int specificity(Result result) {
    return result.failure() == null ? Result.EXACT : result.failure().specificity();
  }

  /**
   * A warning never speaks for a failure, or a red run might not say why it is red. Nor does it
   * explain a crash that is probably about another family.
   */
  private static boolean speaksFor(Result earlier, Result later) {
    int toldApart = earlier.status() == Status.FAIL ? Result.EXACT : Result.LIKELY;
    return earlier.column().equals(later.column())
        && earlier.status().exitStatus() >= later.status().exitStatus()
        && (specificity(later) < toldApart
            || earlier.family().equals(later.family())
            || earlier.headline().equals(later.headline()));
  }

  Results run() {
    return run;
  }

  Grid grid() {
    return grid;
  }

  /** What is told in full: errors, the most specific breaches, then stale known failures. */
  List<Story> stories() {
    return Stream.of(
            Story.group(having(Status.ERROR), Result::message),
            Story.ofBreaches(leading.stream()),
            Story.group(
                Stream.concat(having(Status.FAIL), having(Status.WARN))
                    .filter(result -> !result.breached()),
                result -> List.of(result.status(), result.message())))
        .flatMap(List::stream)
        .toList();
  }

  /** The breaches that a story speaks for. */
  List<Result> folded() {
    return ranked.stream().filter(result -> !leading.contains(result)).toList();
  }

  Stream<Result> having(Status status) {
    return run.results().stream().filter(result -> result.status() == status);
  }

  /** A sentence for each subject's folded breaches, and for what did not run. */
  List<String> asides() {
    List<String> lines = new ArrayList<>();
    for (Story rest : Story.group(folded().stream(), Result::subject)) {
      lines.add(
          "%s also breaks %s, perhaps for the same reason (the first: %s)"
              .formatted(
                  rest.lead().subject(), Text.some(rest.checks(), 3), rest.lead().headline()));
    }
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
    return Story.group(having(status), Result::message).stream()
        .map(
            story ->
                "%s %s on %s: %s"
                    .formatted(
                        status,
                        Text.some(story.checks(), 3),
                        Text.some(
                            story.results().stream().map(Result::arch).distinct().toList(), 3),
                        story.lead().headline()))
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
