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
import org.junit.jupiter.params.provider.ValueSource;

/** Stepping does not blame a library whose own thread runs the same code as its switch. */
class OwnThreadIT {
  @TempDir private Path folder;

  /** A trap flag, a patched trap, and a trap whose signal points past it. */
  @ParameterizedTest
  @ValueSource(strings = {"x86_64", "aarch64", "s390x"})
  void aLegalSwitchPasses(String arch) throws IOException {
    Result result = check(arch, "none", false);

    assertThat(result.status()).as(result.message()).isEqualTo(Status.PASS);
  }

  @Test
  void aFaultIsStillFound() throws IOException {
    Result result = check("aarch64", "stored_before_lowering", false);

    assertThat(result.status()).as(result.message()).isEqualTo(Status.FAIL);
    assertThat(result.message()).contains("a signal just before pair_switch");
  }

  @Test
  void aThreadThatCannotTakeTheTrapLeavesNoVerdict() throws IOException {
    Result result = check("aarch64", "none", true);

    assertThat(result.status()).as(result.message()).isEqualTo(Status.SKIPPED);
    assertThat(result.message()).startsWith("a thread that blocks SIGTRAP");
  }

  private Result check(String arch, String fault, boolean blocksSignals) throws IOException {
    Files.writeString(
        folder.resolve("switchcheck.toml"),
        """
        name = 'timer'
        sources = ['%1$s/timer.c', '%1$s/pair.S']
        include-dirs = ['%1$s', '%1$s/arch/%2$s']
        cflags = ['-DFAULT=%3$s', '-DBLOCKS_SIGNALS=%4$d']
        archs = ['%2$s']
        """
            .formatted(FaultLibrary.SOURCES, arch, fault, blocksSignals ? 1 : 0));
    Path out = folder.resolve("out");
    Invocation.of(
        "check",
        folder,
        "--runner",
        "local",
        "--opt",
        "O2",
        "--checks",
        "signal.switch",
        "--seed",
        1,
        "--out",
        out);
    return Invocation.results(out).get(0);
  }
}
