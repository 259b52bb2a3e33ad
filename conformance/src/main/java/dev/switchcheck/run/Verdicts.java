package dev.switchcheck.run;

import dev.switchcheck.build.Cell;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Level;
import dev.switchcheck.report.Result;
import dev.switchcheck.report.Status;
import dev.switchcheck.subject.CheckGlob;
import dev.switchcheck.subject.Manifest;
import java.util.List;

/** How much an outcome matters, by the check's level, the manifest and {@code --strict}. */
final class Verdicts {
  private Verdicts() {}

  static Status ofBreach(Job job, boolean strict) {
    Manifest.Port port = job.cell().port();
    String id = job.check().id();
    if (port.isKnownToFail(id)) {
      return Status.KNOWN_FAILURE;
    }
    boolean promised = strict || port.required().stream().anyMatch(glob -> glob.matches(id));
    return promised || job.check().level().apply(job.cell().arch()) == Level.REQUIRED
        ? Status.FAIL
        : Status.WARN;
  }

  /** An entry is stale once every check that it covers was carried out and none of them failed. */
  static List<Result> withStaleEntriesFailed(Cell cell, List<Result> results) {
    List<Result> judged = results;
    for (CheckGlob entry : cell.port().knownFailures().keySet()) {
      List<Result> covered =
          results.stream().filter(result -> entry.matches(result.check())).toList();
      boolean stale =
          covered.size() == Catalog.IDS.stream().filter(entry::matches).count()
              && covered.stream()
                  .noneMatch(
                      result ->
                          result.status() == Status.KNOWN_FAILURE
                              || result.status() == Status.ERROR);
      String message =
          "this passes now: remove \"%s\" from [known-failures] in %s"
              .formatted(entry.text(), cell.subject().file());
      judged =
          judged.stream()
              .map(
                  result ->
                      stale && result.status() == Status.PASS && entry.matches(result.check())
                          ? result.with(Status.FAIL, message)
                          : result)
              .toList();
    }
    return judged;
  }
}
