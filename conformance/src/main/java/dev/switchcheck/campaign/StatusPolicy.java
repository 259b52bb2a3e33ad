package dev.switchcheck.campaign;

import dev.switchcheck.build.Cell;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.Level;
import dev.switchcheck.check.Specificity;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.search.CaseCheck;
import dev.switchcheck.subject.CheckGlob;
import dev.switchcheck.subject.KnownFailure;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.target.Optimisation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** How much an outcome matters, by the check's level, the manifest and {@code --strict}. */
public final class StatusPolicy {
  private StatusPolicy() {}

  public static Status ofBreach(Job job, int specificity, boolean strict) {
    Manifest.Port port = job.cell().port();
    String id = job.check().id();
    if (specificity == Specificity.AT_START_UP) {
      return Status.FAIL;
    }
    if (job.cell().isKnownToFail(id)) {
      return Status.KNOWN_FAILURE;
    }
    boolean promised = strict || port.required().stream().anyMatch(glob -> glob.matches(id));
    return promised || job.check().level().apply(job.cell().arch()) == Level.REQUIRED
        ? Status.FAIL
        : Status.WARN;
  }

  /** Holds each manifest's known failures to the final results, which are in the jobs' order. */
  public static List<Result> auditKnownFailures(List<Job> jobs, List<Result> results) {
    Map<Cell, Map<Check, Result>> cells = new HashMap<>();
    for (int i = 0; i < jobs.size(); i++) {
      cells
          .computeIfAbsent(jobs.get(i).cell(), cell -> new HashMap<>())
          .put(jobs.get(i).check(), results.get(i));
    }
    return jobs.stream()
        .map(job -> audit(job, Objects.requireNonNull(cells.get(job.cell()))))
        .toList();
  }

  private static Result audit(Job job, Map<Check, Result> cell) {
    Result result = Objects.requireNonNull(cell.get(job.check()));
    if (result.status() == Status.KNOWN_FAILURE && nothingWorks(cell)) {
      return result.with(
          Status.FAIL,
          result.message()
              + "\nno schedule passed any check, so [known-failures] cannot accept this");
    }
    return job.cell().port().knownFailures().stream()
        .filter(entry -> result.status() == Status.PASS && entry.checks().matches(result.check()))
        .filter(entry -> wasTried(entry, job, result) && isStale(entry.checks(), cell))
        .findFirst()
        .map(
            entry ->
                result.with(
                    Status.FAIL,
                    "this passes now: remove \"%s\" from [known-failures] in %s"
                        .formatted(entry.checks().text(), job.cell().subject().file())))
        .orElse(result);
  }

  /** An entry for some levels is stale only where the job ran all of those, or ran nothing else. */
  private static boolean wasTried(KnownFailure entry, Job job, Result result) {
    List<Optimisation> tried = job.builds().stream().map(Cell::opt).toList();
    return tried.stream().anyMatch(opt -> entry.appliesTo(job.cell().compiler(), opt))
        && (tried.size() == 1 || tried.containsAll(entry.opts()))
        && !result.message().contains(JobRun.LEFT_OUT_BUILD);
  }

  private static boolean nothingWorks(Map<Check, Result> cell) {
    return cell.size() == Catalog.ALL.size()
        && cell.entrySet().stream()
            .noneMatch(
                each ->
                    each.getKey().procedure() instanceof CaseCheck
                        && each.getValue().status() == Status.PASS);
  }

  /** An entry is stale once every check that it covers is sure to hold, or does not apply. */
  private static boolean isStale(CheckGlob entry, Map<Check, Result> cell) {
    return Catalog.ALL.stream()
        .filter(check -> entry.matches(check.id()))
        .allMatch(
            check -> {
              Result result = cell.get(check);
              return result != null
                  && (result.status() == Status.UNSUPPORTED
                      || (result.status() == Status.PASS && !check.procedure().isIntermittent()));
            });
  }
}
