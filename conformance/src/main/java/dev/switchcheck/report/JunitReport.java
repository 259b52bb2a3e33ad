package dev.switchcheck.report;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** junit.xml: a suite for each cell. Only a check that ran and held is a passed test. */
record JunitReport(Digest digest, Path out) {
  record Suite(
      String name,
      String seed,
      int tests,
      long failures,
      long errors,
      long skipped,
      List<Case> cases) {}

  /** {@code element} is empty for a pass. */
  record Case(String check, String element, String message, String text) {}

  String render() {
    List<Suite> suites =
        Story.group(digest.run().results().stream(), Result::column).stream()
            .map(this::suite)
            .toList();
    return Templates.fill("junit.xml", Map.of("suites", suites));
  }

  private Suite suite(Story cell) {
    List<Case> cases = cell.results().stream().map(this::testCase).toList();
    return new Suite(
        cell.lead().column().toString(),
        digest.seedOf(cell.lead()),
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
    return new Case(
        result.check(),
        element,
        result.status() + ": " + result.headline(),
        new Explanation(new Story(List.of(result)), out).toString());
  }
}
