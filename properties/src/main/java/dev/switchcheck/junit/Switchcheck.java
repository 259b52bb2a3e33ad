package dev.switchcheck.junit;

import dev.switchcheck.check.Effort;
import dev.switchcheck.generator.JqwikGenerators;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.report.Result;
import dev.switchcheck.report.Status;
import dev.switchcheck.report.TerminalReport;
import dev.switchcheck.run.Checker;
import dev.switchcheck.run.Matrix;
import dev.switchcheck.run.Replays;
import dev.switchcheck.run.Runners;
import dev.switchcheck.run.Workshop;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
public final class Switchcheck {
  private static final Path OUT = Path.of("target", "switchcheck-out");

  private Switchcheck() {}

  /**
   * One container for each cell, with one test for each check. A failure or an error fails its
   * test; any other verdict but a pass aborts it, with the reason.
   *
   * @param subject a folder, a manifest or a bundled name
   */
  public static Stream<DynamicNode> tests(String subject) {
    Settings settings = new Settings(System.getProperties());
    Workshop workshop = Workshop.open();
    Matrix matrix = settings.matrix(workshop.subjects().find(subject));
    Effort effort = settings.effort();
    List<Result> results;
    try (Runners runners = settings.runners(workshop)) {
      Replays replays = new Replays(OUT, workshop.subjects(), matrix.cells());
      results =
          new Checker(runners, new JqwikGenerators(), replays, settings.strict())
              .checkAll(matrix.jobs(settings.checks()), effort, result -> {});
    }
    if (results.stream()
        .allMatch(result -> !result.status().ran() && result.status() != Status.ERROR)) {
      throw new Problem("no check ran: " + results.get(0).message());
    }
    Map<String, List<DynamicTest>> cells = new LinkedHashMap<>();
    for (Result result : results) {
      String cell =
          "%s %s %s -%s (%s)"
              .formatted(
                  result.subject(),
                  result.arch(),
                  result.compiler(),
                  result.opt(),
                  result.runner());
      cells
          .computeIfAbsent(cell, name -> new ArrayList<>())
          .add(DynamicTest.dynamicTest(result.check(), () -> announce(result, effort.seed())));
    }
    return cells.entrySet().stream()
        .map(cell -> DynamicContainer.dynamicContainer(cell.getKey(), cell.getValue()));
  }

  private static void announce(Result result, long seed) {
    if (result.status().exitStatus() != 0) {
      Assertions.fail(
          new TerminalReport(OUT).explain(result) + "  -Dseed=" + seed + " repeats this run");
    }
    Assumptions.assumeTrue(
        result.status() == Status.PASS, () -> result.status() + ": " + result.message());
  }
}
