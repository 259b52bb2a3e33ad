package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.check.Check;
import dev.switchcheck.cli.FaultLibrary.AdapterKind;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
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
class FaultSummaryIT {
  private static final String ALL =
      FaultLibrary.CHECKS.stream().map(Check::id).collect(Collectors.joining(","));

  @TempDir private Path out;

  @ParameterizedTest
  @CsvSource({
    "sp_comes_back_low-context, schedule.order",
    "sp_comes_back_low-context-flagged, alignment.switch",
    "mmx_left_on-context, registers.fixed",
    "transfer_is_resume-coroutine, schedule.transfer",
    "register_dropped-r12-keeps-register-coroutine, registers.integer",
    "caller_frame_written-context, stack.contents",
    "not_restored_after_destroy-coroutine, shared-stack.contents"
  })
  void oneFaultIsToldOnceByTheMostSpecificCheck(String subject, String check) {
    Invocation run = check(planted(subject), ALL, "x86_64");

    assertThat(run.out().lines().filter(line -> line.matches("(FAIL|WARN) .*")))
        .as("%s", run.out())
        .singleElement()
        .asString()
        .matches("(FAIL|WARN) " + check + " .*");
  }

  @Test
  void registersThatOnlyTheEvictedLoseAreTheSharedStacksFault() throws IOException {
    LibraryRun run =
        LibraryRun.of(
            out,
            planted("copy_misses_registers-coroutine"),
            "registers.integer,shared-stack.*",
            "--opt=O2");
    assertThat(run.told()).containsExactly("FAIL shared-stack.contents");
    assertThat(run.message("registers.integer", Status.SKIPPED)).contains("shared-stack.contents");
  }

  @Test
  void aMissingGuardIsToldOnceForEachKindOfStack() throws IOException {
    LibraryRun run =
        LibraryRun.of(out, planted("sentinel_for_guard-coroutine"), "guard.*", "--opt=O2");
    assertThat(run.told()).containsExactly("WARN guard.private", "WARN guard.shared");
    assertThat(run.invocation().out())
        .contains("the same fault breaks guard.size, guard.pages, guard.scarcity");
  }

  @Test
  void distinctFaultsAreEachToldAndTheWorstComesFirst() throws IOException {

    Path subject =
        FaultLibrary.subject(
            "many-faults",
            AdapterKind.COROUTINE,
            List.of(
                "-DFAULT=fp_control_shared",
                "-DSECOND_FAULT=watermark_among_frames",
                "-DTHIRD_FAULT=mask_left_blocked",
                "-DFOURTH_FAULT=exceptions_shared"));
    LibraryRun run =
        LibraryRun.of(
            out, subject, "fp.isolation,stack.contents,signal.mask,unwind.exceptions", "--opt=O2");
    assertThat(run.told())
        .as(run.invocation().out())
        .containsExactly(
            "FAIL stack.contents",
            "FAIL fp.isolation",
            "WARN signal.mask",
            "WARN unwind.exceptions");
  }

  @Test
  void checksThatOnlyMeetAHangGiveNoVerdict() throws IOException {
    LibraryRun run =
        LibraryRun.of(
            out,
            planted("restore_returns_zero-context"),
            "schedule.order,registers.fixed,fp.*,stack.contents");
    assertThat(run.told()).containsExactly("FAIL schedule.order");
    for (String check :
        List.of("registers.fixed", "fp.initial", "fp.isolation", "stack.contents")) {
      assertThat(run.message(check, Status.SKIPPED))
          .isEqualTo("no verdict: it met the fault that schedule.order reports");
    }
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
    check(FaultLibrary.subject("blocking", AdapterKind.CONTEXT, flags), "signal.switch", arch);

    assertThat(Invocation.results(out)).extracting(Result::status).containsExactly(Status.PASS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x86_64", "aarch64", "riscv64"})
  void aSwitchMayRunTheCodeThatThreadsWaitIn(String arch) throws IOException {
    List<String> flags = List.of("-DUSES_SEMAPHORE=1");
    check(FaultLibrary.subject("semaphore", AdapterKind.CONTEXT, flags), "thread.concurrent", arch);

    assertThat(Invocation.results(out)).extracting(Result::status).containsExactly(Status.PASS);
  }

  @Test
  void aSwitchTooLongToStepThroughIsSkippedNotPassed() throws IOException {
    List<String> flags = List.of("-DFAULT=dawdles");
    check(FaultLibrary.subject("dawdles", AdapterKind.HOSTILE, flags), "signal.switch", "x86_64");

    Result result = Invocation.results(out).get(0);
    assertThat(result.status()).isEqualTo(Status.SKIPPED);
    assertThat(result.message()).contains("too many to step through");
  }

  @Test
  void aFaultThatNeedsAnotherBuildIsNotHiddenByOneInTheFirst() {
    Path subject =
        FaultLibrary.subject(
            "two-shared-faults",
            FaultLibrary.AdapterKind.COROUTINE,
            List.of(
                "-DFAULT=not_restored_after_destroy", "-DSECOND_FAULT=own_frames_thought_small"));
    Invocation run =
        Invocation.of(
            "check",
            subject,
            "--arch",
            "x86_64",
            "--checks",
            "shared-stack.*",
            "--seed",
            1,
            "--out",
            out);
    assertThat(run.out())
        .containsPattern("FAIL shared-stack.contents .* -O2\\b")
        .containsPattern("FAIL shared-stack.compiled .* -O3-lto");
  }

  @Test
  void aCallThroughANullPointerIsNamed(@TempDir Path folder) throws IOException {
    Tinyco library =
        Tinyco.in(folder)
            .write(
                "adapter.c",
                """
                #include <switchcheck.h>
                static void (*volatile never_set)(void);
                void sc_context_make(void *c, void *stack, size_t size, sc_entry entry, void *arg) {}
                void sc_context_switch(void *from, void *to) { never_set(); }
                """);

    assertThat(library.check(Tinyco.HOST, "schedule.order").out())
        .contains("crashed with SIGSEGV", "at address 0: a call through a null pointer");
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
        "--opt",
        "O2",
        "--tries",
        30,
        "--seed",
        1,
        "--out",
        out);
  }
}
