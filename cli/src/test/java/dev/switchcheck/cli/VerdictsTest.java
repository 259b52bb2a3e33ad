package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.check.Effort;
import dev.switchcheck.report.Result;
import dev.switchcheck.report.Results;
import dev.switchcheck.report.Status;
import dev.switchcheck.run.Soak;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How levels, the manifest and the flags turn what was found into a status. */
class VerdictsTest {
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
    Invocation mended = library.check(ARM, "registers.float");
    assertThat(mended.out()).contains("remove \"registers.float\" from [known-failures]");
    assertThat(mended.status()).isOne();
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

  @Test
  void aSoakAddsRoundsWithFreshSeedsAndStopsAtAFailure() throws IOException {
    library.check(ARM, "registers.float");
    Result one = Invocation.results(library.out()).get(0);
    List<Long> seeds = new ArrayList<>();

    Results all =
        Soak.parse("1h")
            .run(
                Effort.usual(1),
                effort -> {
                  seeds.add(effort.seed());
                  Result next = seeds.size() < 3 ? one : one.with(Status.FAIL, "");
                  return new Results(Results.FORMAT, "" + effort.seed(), null, List.of(next));
                });

    assertThat(seeds).hasSize(3).doesNotHaveDuplicates();
    assertThat(all.seed()).isEqualTo("" + seeds.get(2));
    assertThat(all.results().get(0).tries()).isEqualTo(3 * one.tries());
  }
}
