package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.cli.FaultLibrary.AdapterKind;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** thread.concurrent waits for a thread that gets no CPU, and says so when one is blocked. */
class InterleavingIT {
  @TempDir private Path folder;

  @Test
  void aRaceIsFoundAlthoughAThreadGetsNoCpuForALongTime() throws IOException {
    Result result = check(Tinyco.HOST, "'-DGUARD=nothing', '-DSTALLS=1'");

    assertThat(result.status()).as(result.message()).isEqualTo(Status.WARN);
    assertThat(result.tries()).as("the fixed case finds it").isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"x86_64, mutex", "x86_64, spin_lock", "aarch64, mutex"})
  void aLockIsLegalAndThePassSaysWhatItCost(String arch, String guard) throws IOException {
    Result result = check(arch, "'-DGUARD=" + guard + "', '-DSTALLS=0'");

    assertThat(result.status()).as(result.message()).isEqualTo(Status.PASS);
    assertThat(result.message())
        .contains("interleaved only until a switch (root resumes A) blocked another thread");
  }

  /** These decoders also give the instruction after a return. */
  @ParameterizedTest
  @ValueSource(strings = {"ppc64le", "s390x"})
  void noTrapLandsWhereAThreadWaits(String arch) throws IOException {
    String schedule = "copies 2 / signals 0 / rounds 10 / root resumes A / A finishes";
    Path file =
        new SavedFault("none", AdapterKind.WAITER, arch, "thread.concurrent", schedule)
            .writeTo(folder);

    Invocation replay = Invocation.of("replay", file, "--runner", "local");

    assertThat(replay.status()).as(replay.out() + replay.err()).isZero();
  }

  private Result check(String arch, String cflags) throws IOException {
    Files.writeString(
        folder.resolve("switchcheck.toml"),
        """
        name = 'threaded'
        sources = ['%1$s/threaded.c', '%1$s/pair.S']
        include-dirs = ['%1$s', '%1$s/arch/%2$s']
        cflags = ['-DFAULT=none', %3$s]
        """
            .formatted(FaultLibrary.SOURCES, arch, cflags));
    Path out = folder.resolve("out");
    Invocation.of(
        "check",
        folder,
        "--runner",
        "local",
        "--arch",
        arch,
        "--checks",
        "thread.concurrent",
        "--tries",
        1,
        "--seed",
        1,
        "--out",
        out);
    return Invocation.results(out).get(0);
  }
}
