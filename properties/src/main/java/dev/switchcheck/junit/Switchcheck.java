package dev.switchcheck.junit;

import dev.switchcheck.bundle.Fingerprint;
import dev.switchcheck.campaign.Checker;
import dev.switchcheck.campaign.Environment;
import dev.switchcheck.campaign.Job;
import dev.switchcheck.campaign.Matrix;
import dev.switchcheck.campaign.ReplayWriter;
import dev.switchcheck.campaign.Runners;
import dev.switchcheck.campaign.StatusPolicy;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.generator.JqwikGenerator;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.report.TerminalReport;
import dev.switchcheck.results.CellLabel;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.subject.Manifest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;

/**
 * Runs the checks on a subject as JUnit tests.
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicNode> switchcheck() {
 *   return Switchcheck.tests("src/test/switchcheck");
 * }
 * }</pre>
 *
 * <p>The system properties {@code arch}, {@code runner}, {@code compiler}, {@code opt}, {@code
 * checks}, {@code seed}, {@code tries} and {@code strict} mean what the flags of those names do.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
public final class Switchcheck {

  private Switchcheck() {}

  /**
   * One container for each cell, with one test for each check. A failure or an error fails its
   * test; any other verdict but a pass aborts it, with the reason.
   *
   * @param subject a folder, a manifest or a bundled name
   */
  public static Stream<DynamicNode> tests(String subject) {
    Settings settings = new Settings(System.getProperties());
    Environment environment = Environment.open();
    Manifest manifest = environment.subjects().find(subject);
    Matrix matrix = settings.matrix(manifest);
    SearchBudget budget = settings.budget();
    Path out = folderFor(manifest);
    List<Result> results;
    try (Runners runners = settings.runners(environment)) {
      runners.expect(matrix.cells(), settings.checks().stream().anyMatch(Check::needsCxx));
      ReplayWriter replays = new ReplayWriter(out, environment.subjects(), matrix.cells());
      List<Job> jobs = matrix.jobs(settings.checks());
      Checker checker = new Checker(runners, new JqwikGenerator(), replays, settings.strict());
      results =
          StatusPolicy.auditKnownFailures(
              jobs, checker.checkAll(jobs, budget, (result, time) -> {}));
    }
    if (results.stream()
        .allMatch(result -> !result.status().ran() && result.status() != Status.ERROR)) {
      throw new Problem("no check ran: " + results.get(0).message());
    }
    Map<CellLabel, List<DynamicTest>> cells = new LinkedHashMap<>();
    for (Result result : results) {
      cells
          .computeIfAbsent(result.cell(), cell -> new ArrayList<>())
          .add(DynamicTest.dynamicTest(result.check(), () -> announce(result, budget.seed(), out)));
    }
    return cells.entrySet().stream()
        .map(cell -> DynamicContainer.dynamicContainer(name(cell.getKey()), cell.getValue()));
  }

  private static String name(CellLabel cell) {
    return "%s %s %s -%s (%s)"
        .formatted(cell.subject(), cell.arch(), cell.compiler(), cell.opt(), cell.runner());
  }

  /** Each subject has a folder of its own, even where two manifests give one name. */
  private static Path folderFor(Manifest subject) {
    String place = new Fingerprint().add(subject.file().toString()).hex().substring(0, 8);
    return Path.of(
        "target", "switchcheck-out", subject.name().replaceAll("[^\\w.-]", "_") + "-" + place);
  }

  private static void announce(Result result, long seed, Path out) {
    if (result.status().exitStatus() != 0) {
      Assertions.fail(
          new TerminalReport(out).explain(result) + "  -Dseed=" + seed + " repeats this run");
    }
    Assumptions.assumeTrue(
        result.status() == Status.PASS, () -> result.status() + ": " + result.message());
  }
}
