package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.build.Cell;
import dev.switchcheck.campaign.Job;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.cli.FaultLibrary.AdapterKind;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Optimisation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults that -O2 hides: in the other builds of a default run, and under AddressSanitizer. */
class OtherBuildsIT {
  @TempDir private Path out;

  @ParameterizedTest
  @CsvSource({
    "O0,        CONTEXT, alignment.entry,    -DFAULT=top_not_rounded -DONLY_UNOPTIMISED",
    "O3-lto,    CONTEXT, registers.compiled, -DFAULT=last_clobbers_missing",
    "O2-distro, JUMPS,   schedule.order,     -DSTAYS_FORTIFIED"
  })
  void aDefaultRunNamesTheBuildAndReplaysIt(
      String opt, AdapterKind adapter, String check, String flags) throws IOException {
    Path subject = FaultLibrary.subject("only-" + opt, adapter, List.of(flags.split(" ", -1)));
    LibraryRun run = LibraryRun.of(out, subject, check);
    assertThat(run.message(check, Status.FAIL)).contains("found with --opt " + opt);
    assertThat(run.replay(check).status()).isOne();
  }

  @Test
  void longjmpIsLegalWhereItIsNotFortified() throws IOException {
    LibraryRun run =
        LibraryRun.of(
            out, FaultLibrary.subject("jumps", AdapterKind.JUMPS, List.of()), "schedule.order");
    assertThat(run.message("schedule.order", Status.PASS)).doesNotContain("--opt");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x86_64", "aarch64", "riscv64"})
  void anInlinedSwitchWithAllItsClobbersPasses(String arch) throws IOException {
    Path subject = FaultLibrary.subject("inlined", AdapterKind.CONTEXT, List.of("-DINLINED=1"));
    try (FaultLibrary library = new FaultLibrary()) {
      Cell cell = library.cell(subject.toString(), Architectures.named(arch), Optimisation.O3_LTO);
      assertThat(
              library.run(
                  List.of(new Job(cell, Catalog.named("registers.compiled"))),
                  new SearchBudget(1, 30, SearchBudget.USUAL_LENGTH)))
          .extracting(Result::status)
          .containsExactly(Status.PASS);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'opt = [\"O3-lto\"], compiler = [\"gcc\"]', KNOWN_FAILURE, 0",
    "'opt = [\"O0\"]',                           FAIL,          1",
    "'compiler = [\"clang\"]',                   FAIL,          1"
  })
  void aKnownFailureCoversOnlyItsOwnBuilds(String limits, Status status, int exit)
      throws IOException {
    String check = "registers.compiled";
    Path subject =
        FaultLibrary.subject(
            "known-clobbers",
            AdapterKind.CONTEXT,
            List.of("-DFAULT=last_clobbers_missing"),
            "known-failures = { '%s' = { reason = 'clobbers', %s } }".formatted(check, limits));
    LibraryRun run = LibraryRun.of(out, subject, check);
    assertThat(run.message(check, status)).contains("a local", "found with --opt O3-lto");
    assertThat(run.invocation().status()).isEqualTo(exit);
  }

  @Test
  void stalePoisonIsOneFaultAndReplays() throws IOException {
    Path subject =
        FaultLibrary.subject(
            "poison_left_on_stack-annotated-O2-asan",
            AdapterKind.ANNOTATED,
            List.of("-DFAULT=poison_left_on_stack"));
    LibraryRun run =
        LibraryRun.of(
            out, subject, "schedule.order,signal.mask,stack.*", "--opt=O2", "--sanitize=address");
    assertThat(run.told()).as(run.invocation().out()).containsExactly("FAIL schedule.order");
    assertThat(run.message("stack.size", Status.SKIPPED)).contains("--sanitize");
    Invocation replay = run.replay("schedule.order");
    assertThat(replay.out()).contains("AddressSanitizer reported");
    assertThat(replay.status()).isOne();
  }

  @ParameterizedTest
  @CsvSource({"swco, gcc", "swco-context, clang", "annotated, gcc"})
  void rightAnnotationsPass(String name, String compiler) throws IOException {
    Object subject =
        name.equals("annotated")
            ? FaultLibrary.subject(name, AdapterKind.ANNOTATED, List.of())
            : name;
    LibraryRun run =
        LibraryRun.of(
            out,
            subject,
            "schedule.order,stack.annotations,shared-stack.contents,unwind.exceptions",
            "--opt=O2",
            "--sanitize=address",
            "--strict",
            "--compiler=" + compiler);
    run.message("stack.annotations", Status.PASS);
    assertThat(run.invocation().status()).as(run.invocation().out()).isZero();
  }

  @Test
  void clangsMissingRuleAfterAStructIsReturnedIsNotTheSubjectsFault() throws IOException {
    Invocation run =
        Invocation.of(
            "check",
            "libco-api",
            "--strict",
            "--runner=local",
            "--arch=i386",
            "--compiler=clang",
            "--checks=unwind.switch",
            "--out",
            out);
    assertThat(Invocation.results(out))
        .as(run.out() + run.err())
        .extracting(Result::status)
        .containsExactly(Status.PASS);
  }

  @Test
  void theInlinedSwitchOfSwcoPassesInEveryBuild() {
    Invocation run =
        Invocation.of(
            "check",
            "swco-inline",
            "--strict",
            "--tries=10",
            "--runner=local",
            "--out",
            out,
            "--checks=registers.*,alignment.*,fp.*,shared-stack.co*,signal.switch,unwind.*,hardening.bti,hardening.pac,hardening.notes");
    assertThat(run.status()).as(run.out() + run.err()).isZero();
  }
}
