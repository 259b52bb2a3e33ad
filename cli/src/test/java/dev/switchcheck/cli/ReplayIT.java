package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.cli.FaultLibrary.AdapterKind;
import dev.switchcheck.host.Completed;
import dev.switchcheck.host.LocalRunner;
import dev.switchcheck.host.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Running a saved failure again, by itself and under gdb. */
class ReplayIT {
  @TempDir Path folder;

  @Test
  void aSavedFailureFailsUntilTheLibraryIsFixed() throws IOException {
    SavedFault fault =
        new SavedFault("finish_exits", AdapterKind.COROUTINE, "aarch64", "schedule.order", "");
    Path out = folder.resolve("résultats #1");
    Invocation.of(
        "check", fault.subject(), "--arch", fault.arch(), "--checks", fault.check(), "--out", out);
    Path file = out.resolve(Objects.requireNonNull(Invocation.results(out).get(0).replay()));

    Invocation faulty = Invocation.of("replay", file, "--trace");
    Invocation flagFirst = Invocation.of("replay", "--emit-c", file, fault.fixedSubject());
    Invocation fixed =
        Invocation.of("replay", file, fault.fixedSubject(), "--emit-c", folder.resolve("none.c"));

    assertThat(faulty.status()).as(faulty.err()).isEqualTo(1);
    assertThat(faulty.out())
        .containsPattern(
            "root creates A\n +1  root resumes A +entry with sp = 0x\\w+\n +2  A finishes +<- fails\n")
        .contains("exited with status 0");
    assertThat(flagFirst.out()).as(flagFirst.err()).contains("fault.c was not written");
    assertThat(fixed.status()).as(fixed.err()).isZero();
    assertThat(fixed.out()).contains("no longer happens", "none.c was not written");
    assertThat(folder.resolve("none.c")).doesNotExist();
  }

  @Test
  void aCheckThatCannotRunDoesNotReadAsFixed() throws IOException {
    SavedFault fault =
        new SavedFault(
            "argument_dropped", AdapterKind.CONTEXT, "x86_64", "registers.float", "root resumes A");

    Invocation run = Invocation.of("replay", fault.writeTo(folder));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("no callee-saved floating-point register");
  }

  @Test
  @Timeout(120)
  void theLongestScheduleIsTracedAndExplained() throws IOException {
    String body = "root resumes A / A yields / ".repeat(9999) + "root resumes A / A yields fp=1";
    Path file =
        new SavedFault("fp_control_shared", AdapterKind.CONTEXT, Tinyco.HOST, "fp.isolation", body)
            .writeTo(folder);

    Invocation run = Invocation.of("replay", file, "--trace");

    assertThat(run.out().lines()).anyMatch(line -> line.matches("20000 .*<- fails"));
    assertThat(run.status()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "x86_64, CONTEXT, sc_context_switch",
    "aarch64, COROUTINE, sc_yield",
    "riscv64, CONTEXT, sc_context_switch",
    "armv7, COROUTINE, sc_yield",
    "i386, COROUTINE, sc_yield",
    "ppc64le, COROUTINE, sc_yield",
    "s390x, COROUTINE, sc_yield"
  })
  void gdbStopsJustBeforeTheFailingStep(String arch, AdapterKind adapter, String function)
      throws IOException {
    String body = "root resumes A / A yields / root resumes A / A yields fp=1";
    Path file =
        new SavedFault("fp_control_shared", adapter, arch, "fp.isolation", body).writeTo(folder);
    String replay = Invocation.shellCommand("replay", file, "--gdb");
    Path typed =
        Files.write(
            folder.resolve("typed"),
            List.of("print step", "tbreak " + function, "continue", "quit"));

    Completed run =
        new LocalRunner().run(replay + " <" + Shell.quote(typed), Duration.ofMinutes(5));

    // The agent counts from 0, and creating A comes before step 1.
    assertThat(run.output())
        .contains(
            "Stopped just before step 4 (A yields). To enter it: tbreak " + function, "$1 = 4")
        .containsPattern("Temporary breakpoint 2, (0x\\w+ in )?" + function + " ");
    assertThat(run.status()).isEqualTo(1);
  }
}
