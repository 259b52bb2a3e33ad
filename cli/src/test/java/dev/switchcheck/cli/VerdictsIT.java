package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How levels, the manifest and the flags turn what was found into a status. */
class VerdictsIT {
  private static final String TOP = "name = \"tinyco\"";
  private static final String ARM = "aarch64";

  /** It keeps no FPCR, which is recommended on AArch64. */
  private Tinyco library;

  @BeforeEach
  void copyTheLibrary(@TempDir Path folder) throws IOException {
    library = Tinyco.in(folder);
  }

  @Test
  void aRecommendedCheckWarnsUnlessItIsStrictOrRequired() throws IOException {
    assertThat(library.check(ARM, "fp.isolation").status()).isZero();
    assertThat(library.verdicts()).containsEntry("fp.isolation", Status.WARN);
    assertThat(library.check(ARM, "fp.isolation", "--strict").status()).isOne();

    library.configure(TOP, "require = [\"fp.*\"]");
    assertThat(library.check(ARM, "fp.isolation").status()).isOne();
    assertThat(library.verdicts()).containsEntry("fp.isolation", Status.FAIL);
  }

  @Test
  void aKnownFailureIsGreenUntilItPasses() throws IOException {
    library
        .configure(
            "sources = [\"aarch64.S\"]",
            "[arch.aarch64.known-failures]\n\"registers.float\" = \"d9 is lost\"")
        .edit("aarch64.S", "d9, ", "");
    assertThat(library.check(ARM, "registers.float", "--strict").status()).isZero();
    assertThat(library.verdicts()).containsEntry("registers.float", Status.KNOWN_FAILURE);

    library.edit("aarch64.S", "d8, ", "d8, d9, ");
    Invocation fixed = library.check(ARM, "registers.float");
    assertThat(fixed.out()).contains("remove \"registers.float\" from [known-failures]");
    assertThat(fixed.status()).isOne();
  }

  @Test
  void aRunInWhichNoCheckRanIsNotGreen() throws IOException {
    assertThat(library.check(ARM, "shared-stack.*").status()).isEqualTo(2);
    assertThat(library.verdicts().values()).containsOnly(Status.UNSUPPORTED);
  }

  @Test
  void theSameSeedGivesTheSameResults() throws IOException {
    library.edit("aarch64.S", "d9, ", "");
    library.check(ARM, "registers.*", "--seed", 7);
    List<Result> first = Invocation.results(library.out());

    library.check(ARM, "registers.*", "--seed", 7);

    assertThat(Invocation.results(library.out())).isEqualTo(first);
    assertThat(first).extracting(Result::status).contains(Status.FAIL, Status.PASS);
  }
}
