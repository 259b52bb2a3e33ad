package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.cli.FaultLibrary.Adapter;
import dev.switchcheck.runner.Completed;
import dev.switchcheck.runner.LocalRunner;
import dev.switchcheck.runner.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Running a saved failure again, by itself and under gdb. */
class ReplayTest {
  @TempDir Path folder;

  @Test
  void aSavedFailureFailsUntilTheLibraryIsMended() throws IOException {
    SavedFault fault =
        new SavedFault("finish_exits", Adapter.COROUTINE, "aarch64", "schedule.order", "");
    Path out = folder.resolve("résultats #1");
    Invocation.of(
        "check", fault.subject(), "--arch", fault.arch(), "--checks", fault.check(), "--out", out);
    Path file = out.resolve(Objects.requireNonNull(Invocation.results(out).get(0).replay()));

    Invocation faulty = Invocation.of("replay", file, "--trace");
    Invocation mended =
        Invocation.of("replay", file, fault.mendedSubject(), "--emit-c", folder.resolve("none.c"));

    assertThat(faulty.status()).as(faulty.err()).isEqualTo(1);
    assertThat(faulty.out())
        .containsPattern(
            "root creates A\n +1  root resumes A +entry with sp = 0x\\w+\n +2  A finishes +<- fails\n")
        .contains("exited with status 0");
    assertThat(mended.status()).as(mended.err()).isZero();
    assertThat(mended.out()).contains("no longer happens", "none.c was not written");
    assertThat(folder.resolve("none.c")).doesNotExist();
  }

  @Test
  void aCheckThatCannotRunDoesNotReadAsMended() throws IOException {
    SavedFault fault =
        new SavedFault(
            "argument_dropped", Adapter.CONTEXT, "x86_64", "registers.float", "root resumes A");

    Invocation run = Invocation.of("replay", fault.writeTo(folder));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("no callee-saved floating-point register");
  }

  @ParameterizedTest
  @CsvSource({
    "x86_64, CONTEXT, sc_context_switch",
    "aarch64, COROUTINE, sc_yield",
    "riscv64, CONTEXT, sc_context_switch"
  })
  void gdbStopsJustBeforeTheFailingStep(String arch, Adapter adapter, String function)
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
