package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.check.Check;
import dev.switchcheck.cli.FaultLibrary.Adapter;
import dev.switchcheck.report.Result;
import dev.switchcheck.report.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user is told when all checks run on a library with one fault. */
class FaultSummaryTest {
  private static final String ALL =
      FaultLibrary.CHECKS.stream().map(Check::id).collect(Collectors.joining(","));

  @TempDir private Path out;

  @ParameterizedTest
  @CsvSource({
    "sp_comes_back_low-context, schedule.order",
    "transfer_is_resume-coroutine, schedule.transfer",
    "register_dropped-r12-kept-coroutine, registers.integer",
    "caller_frame_written-context, stack.contents",
    "copy_misses_registers-coroutine, shared-stack.contents",
    "not_restored_after_destroy-coroutine, shared-stack.contents"
  })
  void leadsWithTheMostSpecificCheckAndFoldsTheRest(String subject, String check) {
    Invocation run = check(planted(subject), ALL, "x86_64");

    assertThat(run.out().lines().filter(line -> line.matches("(FAIL|WARN) .*")))
        .as("%s", run.out())
        .singleElement()
        .asString()
        .startsWith("FAIL " + check + " ");
    assertThat(run.out()).contains("also breaks");
  }

  @Test
  void brokenSharedStacksAreNotHeldAgainstOtherFamilies() throws IOException {
    check(
        planted("not_restored_after_destroy-coroutine"),
        "registers.*,signal.*,shared-stack.contents",
        "x86_64");

    List<Result> results = Invocation.results(out);
    assertThat(results)
        .filteredOn(result -> result.status() == Status.FAIL)
        .extracting(Result::check)
        .containsExactly("shared-stack.contents");
    assertThat(results.get(results.size() - 1).message()).contains("on private stacks only");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x86_64", "aarch64", "riscv64"})
  void aWindowIsHarmlessWhileSignalsAreBlocked(String arch) throws IOException {
    List<String> flags = List.of("-DFAULT=stored_before_lowering", "-DBLOCKS_SIGNALS=1");
    check(FaultLibrary.subject("blocking", Adapter.CONTEXT, flags), "signal.*", arch);

    assertThat(Invocation.results(out)).extracting(Result::status).containsExactly(Status.PASS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x86_64", "aarch64", "riscv64"})
  void aSwitchMayRunTheCodeThatThreadsWaitIn(String arch) throws IOException {
    List<String> flags = List.of("-DUSES_SEMAPHORE=1");
    check(FaultLibrary.subject("semaphore", Adapter.CONTEXT, flags), "thread.concurrent", arch);

    assertThat(Invocation.results(out)).extracting(Result::status).containsExactly(Status.PASS);
  }

  @Test
  void aSwitchTooLongToStepThroughIsSkippedNotPassed() throws IOException {
    List<String> flags = List.of("-DFAULT=dawdles");
    check(FaultLibrary.subject("dawdles", Adapter.HOSTILE, flags), "signal.*", "x86_64");

    Result result = Invocation.results(out).get(0);
    assertThat(result.status()).isEqualTo(Status.SKIPPED);
    assertThat(result.message()).contains("too many to step through");
  }

  private static Path planted(String subject) {
    return FaultLibrary.subject(
        PlantedFault.all().stream()
            .filter(fault -> fault.subjectName().equals(subject))
            .findFirst()
            .orElseThrow());
  }

  private Invocation check(Path subject, String checks, String arch) {
    return Invocation.of(
        "check",
        subject,
        "--arch",
        arch,
        "--checks",
        checks,
        "--tries",
        30,
        "--seed",
        1,
        "--out",
        out);
  }
}
