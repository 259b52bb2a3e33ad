package dev.switchcheck.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.build.Cell;
import dev.switchcheck.catalog.Catalog;
import dev.switchcheck.check.Specificity;
import dev.switchcheck.report.Examples;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.subject.ManifestReader;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Compiler;
import dev.switchcheck.target.Optimisation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** How levels, the manifest and the flags turn what was found into a status. */
class StatusPolicyTest {
  @TempDir private Path folder;

  private List<Job> jobs(String manifest, String... globs) throws IOException {
    return jobs(folder, manifest, globs);
  }

  static List<Job> jobs(Path folder, String manifest, String... globs) throws IOException {
    Files.writeString(folder.resolve("a.c"), "");
    Path file =
        Files.writeString(
            folder.resolve(Manifest.FILE_NAME), "name = 'a'\nsources = ['a.c']\n" + manifest);
    Cell cell =
        new Cell(
            new ManifestReader(Catalog.IDS).read(file),
            Architectures.named("aarch64"),
            Compiler.GCC,
            Optimisation.O2,
            false);
    return Catalog.matching(List.of(globs)).stream().map(check -> new Job(cell, check)).toList();
  }

  private static Map<String, Status> audited(
      List<Job> jobs, Status usual, Map<String, Status> others) {
    List<Result> results =
        jobs.stream()
            .map(job -> job.check().id())
            .map(id -> Examples.result("aarch64", id, others.getOrDefault(id, usual), ""))
            .toList();
    return StatusPolicy.auditKnownFailures(jobs, results).stream()
        .collect(Collectors.toMap(Result::check, Result::status));
  }

  private static String known(String glob) {
    return "[known-failures]\n'" + glob + "' = 'why'\n";
  }

  @ParameterizedTest
  @CsvSource({
    "registers.float, '', false, FAIL",
    "guard.private, '', false, WARN",
    "guard.private, '', true, FAIL",
    "guard.private, require = [\"guard\"], false, FAIL",
    "guard.private, known-failures = {guard = \"why\"}, true, KNOWN_FAILURE"
  })
  void aBreachMattersAsMuchAsWasPromised(
      String check, String manifest, boolean strict, Status expected) throws IOException {
    assertThat(StatusPolicy.ofBreach(jobs(manifest, check).get(0), Specificity.EXACT, strict))
        .isEqualTo(expected);
  }

  @Test
  void anEntryWhoseChecksAllPassOrDoNotApplyIsStale() throws IOException {
    assertThat(
            audited(
                jobs(known("fp.*"), "fp"), Status.PASS, Map.of("fp.initial", Status.UNSUPPORTED)))
        .containsEntry("fp.isolation", Status.FAIL)
        .containsEntry("fp.initial", Status.UNSUPPORTED);
  }

  @ParameterizedTest
  @EnumSource(names = {"SKIPPED", "ERROR", "KNOWN_FAILURE"})
  void anEntryIsNotStaleWhileOneOfItsChecksMayFail(Status other) throws IOException {
    assertThat(audited(jobs(known("fp.*"), "fp"), Status.PASS, Map.of("fp.initial", other)))
        .containsEntry("fp.isolation", Status.PASS);
  }

  @Test
  void anEntryIsNotStaleIfOneOfItsChecksWasNotChosen() throws IOException {
    assertThat(audited(jobs(known("fp.*"), "fp.initial"), Status.PASS, Map.of()))
        .containsEntry("fp.initial", Status.PASS);
  }

  @Test
  void aRaceThatDidNotShowMakesNoEntryStale() throws IOException {
    assertThat(audited(jobs(known("thread.concurrent"), "thread"), Status.PASS, Map.of()).values())
        .containsOnly(Status.PASS);
  }

  @Test
  void noEntryAcceptsASubjectThatDiesInAConstructor() throws IOException {
    assertThat(
            StatusPolicy.ofBreach(
                jobs(known("*"), "guard.private").get(0), Specificity.AT_START_UP, false))
        .isEqualTo(Status.FAIL);
  }

  @Test
  void noEntryAcceptsASubjectThatPassesNoScheduleAtAll() throws IOException {
    List<Job> all = jobs(known("*"));

    assertThat(audited(all, Status.KNOWN_FAILURE, Map.of("hardening.stack", Status.PASS)))
        .containsEntry("schedule.order", Status.FAIL);
    assertThat(audited(all, Status.KNOWN_FAILURE, Map.of("fp.initial", Status.PASS)).values())
        .doesNotContain(Status.FAIL);
    assertThat(audited(jobs(known("*"), "fp"), Status.KNOWN_FAILURE, Map.of()).values())
        .containsOnly(Status.KNOWN_FAILURE);
  }

  @Test
  void aKnownFailureThatShowsInOneRoundOfASoakIsNotStale() throws IOException {
    Result pass = Examples.pass("aarch64", "fp.initial");
    Iterator<Result> rounds =
        List.of(
                pass,
                Examples.breach(
                    "aarch64", "fp.initial", Status.KNOWN_FAILURE, Specificity.EXACT, ""),
                pass)
            .iterator();

    List<Result> sum = SoakTest.soak(rounds, new ArrayList<>());

    assertThat(StatusPolicy.auditKnownFailures(jobs(known("fp.initial"), "fp.initial"), sum))
        .extracting(Result::status)
        .containsExactly(Status.KNOWN_FAILURE);
  }
}
