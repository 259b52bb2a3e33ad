package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A library is not blamed for a thread or a timer of its own. */
class OwnThreadIT {
  @TempDir private Path folder;

  /** On s390x a trap's signal points past it, and on armv7 all system calls share one stub. */
  @ParameterizedTest
  @CsvSource({
    "x86_64, signal.switch",
    "aarch64, signal.switch",
    "s390x, signal.switch",
    "armv7, signal.switch",
    "x86_64, schedule.order",
    "x86_64, stack.fork"
  })
  void aLegalLibraryPasses(String arch, String check) throws IOException {
    Result result = check(arch, check, "-DFAULT=none");

    assertThat(result.status()).as(result.message()).isEqualTo(Status.PASS);
  }

  @Test
  void anIntervalTimerDoesNotEndTheWaitForAChild() throws IOException {
    Result result = check("aarch64", "stack.fork", "-DALARMS=1");

    assertThat(result.status()).as(result.message()).isEqualTo(Status.PASS);
  }

  @Test
  void aFaultIsStillFound() throws IOException {
    Result result = check("aarch64", "signal.switch", "-DFAULT=stored_before_lowering");

    assertThat(result.status()).as(result.message()).isEqualTo(Status.FAIL);
    assertThat(result.message()).contains("a signal just before pair_switch");
  }

  @Test
  void aThreadThatCannotTakeTheTrapLeavesNoVerdict() throws IOException {
    Result result = check("aarch64", "signal.switch", "-DTHREAD_IS_MASKED=1");

    assertThat(result.status()).as(result.message()).isEqualTo(Status.SKIPPED);
    assertThat(result.message()).startsWith("a thread that blocks SIGTRAP");
  }

  private Result check(String arch, String check, String flag) throws IOException {
    Files.writeString(
        folder.resolve("switchcheck.toml"),
        """
        name = 'timer'
        sources = ['%1$s/timer.c', '%1$s/pair.S']
        include-dirs = ['%1$s', '%1$s/arch/%2$s']
        cflags = ['%3$s']
        archs = ['%2$s']
        """
            .formatted(FaultLibrary.SOURCES, arch, flag));
    Path out = folder.resolve("out");
    Invocation.of(
        "check",
        folder,
        "--runner",
        "local",
        "--opt",
        "O2",
        "--checks",
        check,
        "--seed",
        1,
        "--out",
        out);
    return Invocation.results(out).get(0);
  }
}
