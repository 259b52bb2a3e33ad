package dev.switchcheck.report;

import dev.switchcheck.results.Result;
import dev.switchcheck.results.Timings;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** junit.xml: a suite for each cell. Only a check that ran and held is a passed test. */
record JunitReport(ReportOutline outline, Timings timings, Path out) {
  record Suite(
      String name,
      String seed,
      int tests,
      long failures,
      long errors,
      long skipped,
      List<Case> cases) {}

  /** {@code element} is empty for a pass. */
  record Case(
      String className,
      String check,
      String seconds,
      String element,
      String message,
      String text) {}

  String render() {
    List<Suite> suites =
        ResultGroup.group(outline.run().results().stream(), Result::cell).stream()
            .map(this::suite)
            .toList();
    return Templates.fill("junit.xml", Map.of("suites", suites));
  }

  private Suite suite(ResultGroup cell) {
    List<Case> cases = cell.results().stream().map(this::testCase).toList();
    return new Suite(
        cell.lead().cell().toString(),
        outline.seedOf(cell.lead()),
        cases.size(),
        count(cases, "failure"),
        count(cases, "error"),
        count(cases, "skipped"),
        cases);
  }

  private static long count(List<Case> cases, String element) {
    return cases.stream().filter(each -> each.element().equals(element)).count();
  }

  private Case testCase(Result result) {
    String element =
        switch (result.status()) {
          case PASS -> "";
          case FAIL -> "failure";
          case ERROR -> "error";
          case WARN, KNOWN_FAILURE, UNSUPPORTED, SKIPPED -> "skipped";
        };
    // Jenkins takes a dot in a class name for the end of a package.
    return new Case(
        result.cell().toString().replace('.', '_'),
        result.check(),
        BigDecimal.valueOf(timings.of(result).toMillis(), 3).toString(),
        element,
        result.status() + ": " + result.headline(),
        new Explanation(new ResultGroup(List.of(result)), List.of(), out).toString());
  }
}
