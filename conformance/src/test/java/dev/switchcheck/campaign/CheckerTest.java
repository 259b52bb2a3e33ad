package dev.switchcheck.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckerTest {
  @Test
  void addressesLeaveAMessageAndTheHarnesssValuesStay() {
    assertThat(
            JobRun.withoutAddresses(
                "found 0x00007ffd12345678, at 0x5500001234, 0x3a005500001234; 0x8d97c69f2a79affb 0x00000000deadbeef f+0x1c"))
        .isEqualTo(
            "found ADDRESS, at ADDRESS, ADDRESS; 0x8d97c69f2a79affb 0x00000000deadbeef f+0x1c");
  }

  @Test
  void aProblemInChoosingTheRunnerBecomesThatJobsResult(@TempDir Path folder) throws IOException {
    Checker withoutRunners =
        new Checker(null, null, new ReplayWriter(folder, null, List.of()), false);

    List<Result> results =
        withoutRunners.checkAll(
            StatusPolicyTest.jobs(folder, "", "fp"), SearchBudget.usual(1), (result, time) -> {});

    assertThat(results).extracting(Result::status).containsExactly(Status.ERROR, Status.ERROR);
  }
}
