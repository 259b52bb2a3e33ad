package dev.switchcheck.campaign;

import static dev.switchcheck.report.Examples.breach;
import static dev.switchcheck.report.Examples.foundWith;
import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.check.Specificity;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When a check that met a fault by chance leaves the telling to another. */
class FaultAttributionTest {
  private static final Result REPORTER = failure("stack.contents", Specificity.EXACT, "zeroed");
  private static final Result MET = failure("stack.bounds", Specificity.INCIDENTAL, "zeroed");

  @Test
  void aFaultOfTheFirstBuildIsNotToldAgainForAFurtherOne() {
    assertThat(statuses(REPORTER, foundWith("O3-lto", MET)))
        .containsExactly(Status.FAIL, Status.SKIPPED);
  }

  @Test
  void aFaultOfAFurtherBuildExplainsNothingInAnother() {
    assertThat(statuses(foundWith("O3-lto", REPORTER), MET, foundWith("O0", MET)))
        .containsExactly(Status.FAIL, Status.FAIL, Status.SKIPPED);
  }

  @Test
  void otherSymptomsAreAnotherFault() {
    Result other = failure("stack.bounds", Specificity.INCIDENTAL, "crashed");

    assertThat(statuses(REPORTER, foundWith("O0", other))).containsOnly(Status.FAIL);
  }

  @Test
  void anotherHeadlineInAFurtherBuildIsAnotherFault() {
    Result other =
        breach(
            "x86_64",
            "stack.size",
            Status.FAIL,
            Specificity.INCIDENTAL,
            "a local changed",
            "zeroed",
            false);

    assertThat(statuses(REPORTER, foundWith("O3-lto", other))).containsOnly(Status.FAIL);
  }

  private static Result failure(String check, int specificity, String symptoms) {
    return breach("x86_64", check, Status.FAIL, specificity, symptoms, symptoms, false);
  }

  private static List<Status> statuses(Result... results) {
    return FaultAttribution.apply(List.of(results)).stream().map(Result::status).toList();
  }
}
