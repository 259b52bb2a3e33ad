package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.check.SearchBudget;
import dev.switchcheck.cli.FaultLibrary.AdapterKind;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a library does by design is no failure, and what was left out for it is said. */
class DesignLimitsIT {
  @TempDir private Path out;

  @Test
  void aLargestStackCanBeDeclared() throws IOException {
    Path subject =
        FaultLibrary.subject(
            "declared-size",
            AdapterKind.COROUTINE,
            List.of("-DFAULT=size_capped"),
            "max-stack-size = 131072");
    LibraryRun run =
        LibraryRun.of(
            out, subject, "stack.*,shared-stack.contents,guard.private", "--opt=O2", "--strict");
    assertThat(run.message("stack.size", Status.PASS)).contains("max-stack-size");
    assertThat(run.invocation().status()).as(run.invocation().out()).isZero();
  }

  @Test
  void fpControlPerThreadCanBeDeclaredWithTheLineThatTheFailureShows() throws IOException {
    String line = "fp-control = \"per-thread\"";
    List<String> flags = List.of("-DFAULT=fp_control_shared");
    LibraryRun before =
        LibraryRun.of(
            out,
            FaultLibrary.subject("declared-fp", AdapterKind.CONTEXT, flags),
            "fp.isolation",
            "--opt=O2");
    assertThat(before.message("fp.isolation", Status.FAIL)).contains(line);
    LibraryRun after =
        LibraryRun.of(
            out,
            FaultLibrary.subject("declared-fp", AdapterKind.CONTEXT, flags, line),
            "fp.*,signal.switch",
            "--opt=O2",
            "--strict");
    assertThat(after.message("fp.isolation", Status.UNSUPPORTED)).contains(line);
    assertThat(after.invocation().status()).as(after.invocation().out()).isZero();
  }

  @Test
  void aSubjectMayDefineMalloc() throws IOException {
    assertOnlyHeapChecksAreSkipped(
        FaultLibrary.subject("own-malloc", AdapterKind.OWN_MALLOC, List.of()), "x86_64");
  }

  @Test
  void aSubjectMayLinkJemalloc() throws IOException {
    assertOnlyHeapChecksAreSkipped(
        FaultLibrary.subject(
            "jemalloc", AdapterKind.COROUTINE, List.of(), "ldflags = ['-l:libjemalloc.so.2']"),
        Tinyco.HOST);
  }

  private static void assertOnlyHeapChecksAreSkipped(Path subject, String arch) {
    try (FaultLibrary library = new FaultLibrary()) {
      List<Result> results =
          library.checkAll(
              List.of(subject.toString()),
              cell -> cell.endsWith(" on " + arch),
              new SearchBudget(1, 10, SearchBudget.USUAL_LENGTH));
      assertThat(results)
          .filteredOn(result -> result.status().ran())
          .isNotEmpty()
          .allMatch(result -> result.status() == Status.PASS);
      assertThat(results)
          .filteredOn(
              result -> result.status() == Status.SKIPPED || result.status() == Status.ERROR)
          .allMatch(result -> result.message().contains("its own allocator"))
          .extracting(Result::check)
          .contains("stack.bounds", "stack.leaks");
    }
  }
}
