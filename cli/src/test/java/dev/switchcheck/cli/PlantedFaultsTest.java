package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.arch.Architectures;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Optimisation;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.Effort;
import dev.switchcheck.report.Result;
import dev.switchcheck.report.Status;
import dev.switchcheck.run.Job;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;

/** Every check fails on a fault that was planted for it, and passes on legal code. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PlantedFaultsTest {
  private static final long SEED = 1;
  private static final int TRIES_ON_LEGAL_CODE = 25;

  private final FaultLibrary library = new FaultLibrary();

  @AfterAll
  void close() {
    library.close();
  }

  @Test
  void everyCheckHasAFaultOnEveryArchitectureWhereItCanFail() {
    for (Architecture arch : Architectures.ALL) {
      boolean savesFloats = arch.calleeSaved().stream().anyMatch(Architecture.Register::floating);
      assertThat(
              PlantedFault.listed().stream()
                  .filter(fault -> fault.arch().equals(arch))
                  .flatMap(fault -> fault.checks().stream()))
          .as(arch.name())
          .containsAll(
              FaultLibrary.CHECKS.stream()
                  .map(Check::id)
                  .filter(id -> savesFloats || !id.equals("registers.float"))
                  .toList());
    }
  }

  @TestFactory
  Stream<DynamicTest> listedFaultIsCaughtAndExplained() {
    return caught(PlantedFault.listed());
  }

  @TestFactory
  Stream<DynamicTest> mutantIsCaughtAndItsRegisterNamed() {
    return caught(PlantedFault.mutants());
  }

  private Stream<DynamicTest> caught(List<PlantedFault> faults) {
    Map<PlantedFault, List<Result>> results = library.hunt(faults, Effort.usual(SEED));
    return faults.stream()
        .map(fault -> dynamicTest(fault.toString(), () -> assertCaught(fault, results.get(fault))));
  }

  private static void assertCaught(PlantedFault fault, List<Result> results) {
    assertThat(results).extracting(Result::check).isEqualTo(fault.checks());
    for (Result result : results) {
      String what = "%s, %s: %s".formatted(fault, result.check(), result.message());
      assertThat(result.status()).as("%s", what).isEqualTo(Status.FAIL);
      assertThat(result.steps()).as("steps of %s", what).isBetween(1, fault.mostSteps());
    }
    assertThat(results.get(0).message()).as("%s", fault).containsPattern(fault.message());
  }

  @Test
  void whatEarlierSchedulesLeftOnTheHeapIsNoCopy() {
    Path subject =
        FaultLibrary.subject(
            "heap-pool", FaultLibrary.Adapter.COROUTINE, List.of("-DFAULT=stack_from_malloc"));
    Cell cell = library.cell(subject.toString(), Architectures.named("x86_64"), Optimisation.O2);
    List<Job> jobs =
        Catalog.matching(List.of("shared-stack.*")).stream()
            .map(check -> new Job(cell, check))
            .toList();

    assertThat(library.run(jobs, Effort.usual(SEED)))
        .isNotEmpty()
        .allMatch(result -> result.status() == Status.PASS);
  }

  @Test
  void legalCodePassesWithAndWithoutOddities() {
    List<Result> results =
        library.checkAll(
            FaultLibrary.legalSubjects(),
            any -> true,
            new Effort(SEED, TRIES_ON_LEGAL_CODE, Effort.USUAL_LENGTH));

    assertThat(results)
        .filteredOn(result -> result.status() != Status.UNSUPPORTED)
        .allMatch(result -> result.status() == Status.PASS);
    assertThat(results)
        .filteredOn(result -> result.subject().equals("odd-coroutine"))
        .filteredOn(result -> result.status() == Status.UNSUPPORTED)
        .extracting(result -> result.check() + " on " + result.arch())
        .containsExactly("registers.float on x86_64");
  }
}
