package dev.switchcheck.campaign;

import dev.switchcheck.check.FaultId;
import dev.switchcheck.check.Specificity;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Takes the verdict from a check that only met the fault which another check reports. */
final class FaultAttribution {
  private FaultAttribution() {}

  static List<Result> apply(List<Result> results) {
    List<Result> breaches =
        results.stream()
            .filter(Result::breached)
            .sorted(
                Comparator.comparing((Result result) -> -result.specificity())
                    .thenComparing(Result::cameFromFurtherBuild))
            .toList();
    return results.stream()
        .map(
            result -> attribute(result, breaches.stream().filter(other -> explains(other, result))))
        .toList();
  }

  /**
   * A fault of the cell's own build is in its further builds too, where chance may first meet it.
   * Breakdowns on shared stacks all have one id, so across builds the headlines must agree as well.
   */
  private static boolean explains(Result reporter, Result met) {
    return reporter.symptoms().equals(met.symptoms())
        && (reporter.failingCell().equals(met.failingCell())
            || (reporter.failingCell().equals(met.cell())
                && FaultId.of(reporter.headline()).equals(FaultId.of(met.headline()))));
  }

  private static Result attribute(Result result, Stream<Result> sameFault) {
    if (result.specificity() != Specificity.INCIDENTAL) {
      return result;
    }
    // A warning cannot stand for a failure, or a run would turn green.
    return sameFault
        .filter(other -> other.status() != Status.WARN || result.status() != Status.FAIL)
        .findFirst()
        .filter(reporter -> !reporter.equals(result))
        .map(
            reporter ->
                Result.of(
                    result.cell(),
                    result.check(),
                    Status.SKIPPED,
                    0,
                    FaultId.reportedBy(reporter.check())))
        .orElse(result);
  }

  /** The ids of the hangs among these results, each with the check that reports it. */
  static Map<String, String> hangs(List<Result> results) {
    Map<String, String> hangs = new HashMap<>();
    for (Result result : apply(results)) {
      Result.Failure failure = result.failure();
      if (failure != null && failure.fault() != null && FaultId.isHang(failure.fault())) {
        hangs.putIfAbsent(failure.fault(), result.check());
      }
    }
    return hangs;
  }
}
