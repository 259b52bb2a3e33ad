package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.switchcheck.build.Cell;
import dev.switchcheck.campaign.Job;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Check;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Optimisation;
import dev.switchcheck.target.Register;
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
class PlantedFaultsIT {
  private static final long SEED = 1;
  private static final int TRIES_ON_LEGAL_CODE = 15;

  private final FaultLibrary library = new FaultLibrary();

  @AfterAll
  void close() {
    library.close();
  }

  @Test
  void everyCheckHasAFaultOnEveryArchitectureWhereItCanFail() {
    for (Architecture arch : Architectures.ALL) {

      assertThat(
              PlantedFault.listed().stream()
                  .filter(fault -> fault.arch().equals(arch))
                  .flatMap(fault -> fault.checks().stream()))
          .as(arch.name())
          .containsAll(
              FaultLibrary.CHECKS.stream()
                  .map(Check::id)
                  .filter(id -> canFail(id, arch))
                  // Under QEMU, AddressSanitizer is too slow for this suite.
                  .filter(id -> arch.name().equals("x86_64") || !id.equals("stack.annotations"))
                  .toList());
    }
  }

  private static boolean canFail(String check, Architecture arch) {
    return switch (check) {
      case "registers.float" -> arch.calleeSaved().stream().anyMatch(Register::floating);
      case "registers.za" -> arch.has(Architecture.Trait.LAZY_SAVE);
      case "unwind.switch" -> arch.has(Architecture.Trait.EXACT_UNWINDING);
      case "unwind.frame-pointers" -> arch.has(Architecture.Trait.FRAME_CHAIN);
      default -> true;
    };
  }

  @TestFactory
  Stream<DynamicTest> listedFaultIsCaughtAndExplained() {
    return caught(PlantedFault.chosen(PlantedFault.listed()));
  }

  @TestFactory
  Stream<DynamicTest> mutantIsCaughtAndItsRegisterNamed() {
    return caught(PlantedFault.chosen(RegisterMutants.all()));
  }

  private Stream<DynamicTest> caught(List<PlantedFault> faults) {
    Map<PlantedFault, List<Result>> results = library.hunt(faults, SearchBudget.usual(SEED));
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
            "heap-pool", FaultLibrary.AdapterKind.COROUTINE, List.of("-DFAULT=stack_from_malloc"));
    Cell cell = library.cell(subject.toString(), Architectures.named("x86_64"), Optimisation.O2);
    List<Job> jobs =
        Catalog.matching(List.of("shared-stack.*")).stream()
            .map(check -> new Job(cell, check))
            .toList();

    assertThat(library.run(jobs, SearchBudget.usual(SEED)))
        .isNotEmpty()
        .allMatch(result -> result.status() == Status.PASS);
  }

  @Test
  void legalCodePassesWithAndWithoutOddities() {
    List<Result> results =
        library.checkAll(
            FaultLibrary.legalSubjects(),
            cell -> cell.matches("odd-coroutine .*|odd-context on i386|.* on x86_64"),
            new SearchBudget(SEED, TRIES_ON_LEGAL_CODE, SearchBudget.USUAL_LENGTH));

    assertThat(results)
        .filteredOn(
            result -> result.status() != Status.UNSUPPORTED && result.status() != Status.PASS)
        .extracting(
            result ->
                "%s on %s, %s: %s"
                    .formatted(result.subject(), result.arch(), result.check(), result.message()))
        .isEmpty();
    assertThat(results)
        .filteredOn(result -> result.subject().equals("odd-coroutine"))
        .filteredOn(result -> !result.check().equals("stack.annotations"))
        .isNotEmpty()
        .allMatch(
            result ->
                (result.status() == Status.PASS)
                    == canFail(result.check(), Architectures.named(result.arch())));
  }
}
