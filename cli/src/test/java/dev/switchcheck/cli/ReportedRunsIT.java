package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.target.Architectures;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real runs: their shards merge, and what their reports advise works. */
class ReportedRunsIT {
  private static final String CHECKS =
      "--checks=schedule.order,schedule.argument,registers.integer,stack.contents";

  @TempDir private Path folder;

  private Invocation check(Path subject, String out, String... options) {
    return Invocation.of(
        Stream.concat(
                Stream.of(
                    "check",
                    subject,
                    "--opt=O2",
                    "--seed=1",
                    "--tries=20",
                    "--out",
                    folder.resolve(out)),
                Stream.of(options))
            .toArray());
  }

  private Invocation merge() {
    return Invocation.of(
        "report", folder.resolve("1"), folder.resolve("2"), "--out", folder.resolve("all/merged"));
  }

  private List<String> verdicts(String out) throws IOException {
    return Invocation.results(folder.resolve(out)).stream()
        .map(result -> result.check() + " " + result.status() + " " + result.tries())
        .toList();
  }

  @Test
  void shardsMergeIntoTheWholeRunAndItsFailuresReplay() throws IOException {
    Path subject = MisbehavingSubject.subject(folder, "drops_argument", false);
    assertThat(check(subject, "whole", CHECKS).status()).isEqualTo(1);
    check(subject, "1", CHECKS, "--shard=1/2");
    check(subject, "2", CHECKS, "--shard=2/2");
    assertThat(verdicts("1")).isNotEmpty();
    assertThat(verdicts("2")).isNotEmpty();
    assertThat(merge().status()).isEqualTo(1);
    assertThat(verdicts("all/merged")).isEqualTo(verdicts("whole"));
    Path merged = folder.resolve("all/merged");
    Result failed =
        Invocation.results(merged).stream()
            .filter(result -> result.replay() != null)
            .findFirst()
            .orElseThrow();
    Invocation replay = Invocation.of("replay", merged.resolve(String.valueOf(failed.replay())));
    assertThat(replay.status()).as("%s", replay).isEqualTo(1);
  }

  @Test
  void shardsMustAgreeOnOptionsAndSourcesButNotOnSeeds() throws IOException {
    Path subject = MisbehavingSubject.subject(folder, "correct", false);
    String one = "--checks=schedule.argument";
    check(subject, "1", one, "--shard=1/2");
    assertThat(check(subject, "2", one, "--shard=2/2", "--seed=2").status()).isZero();
    assertThat(merge().status()).isZero();
    check(subject, "2", one, "--shard=2/2", "--strict");
    assertThat(merge().err()).contains("of a different run");
    MisbehavingSubject.append(subject.resolveSibling("misbehaving.c"), "int edited;\n");
    check(subject, "2", one, "--shard=2/2");
    assertThat(merge().err()).contains("of a different run");
  }

  /** The subject has no guards, and passes the stack checks. */
  @ParameterizedTest
  @CsvSource({
    "'*.size', '*.size', 0",
    "'*.contents', '*.contents', 1",
    "schedule.*, 'schedule.*,stack.size', 1"
  })
  void aKnownFailureIsJudgedWholeAcrossShards(String entry, String checks, int status)
      throws IOException {
    Path subject = MisbehavingSubject.subject(folder, "correct", false);
    MisbehavingSubject.append(subject, "[known-failures]\n\"" + entry + "\" = \"once\"\n");
    check(subject, "1", "--checks=" + checks, "--shard=1/2");
    check(subject, "2", "--checks=" + checks, "--shard=2/2");
    Invocation merged = merge();
    assertThat(merged.status()).as("%s", merged).isEqualTo(status);
    assertThat(merged.out())
        .contains(status == 0 ? "1 known-failure" : "this passes now: remove \"" + entry);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void thePrintedEntriesAcceptTheRun(boolean sharedStacks) throws IOException {
    Path subject =
        MisbehavingSubject.subject(
            folder, sharedStacks ? "correct" : "drops_argument", sharedStacks);
    String checks = CHECKS + ",shared-stack.contents";
    Invocation red = check(subject, "out", checks);
    assertThat(red.status()).as("%s", red).isEqualTo(1);
    int start = red.out().indexOf("# To accept");
    MisbehavingSubject.append(
        subject, red.out().substring(start, red.out().indexOf("\n\n", start)));
    Invocation accepted = check(subject, "out", checks);
    assertThat(accepted.status()).as("%s", accepted).isZero();
    assertThat(Invocation.results(folder.resolve("out")))
        .extracting(Result::status)
        .contains(Status.KNOWN_FAILURE);
  }

  @Test
  void aRefusedRunLeavesNoEarlierVerdict() throws IOException {
    Path subject = MisbehavingSubject.subject(folder, "correct", false);
    assertThat(check(subject, "out", "--checks=schedule.argument").status()).isZero();
    assertThat(folder.resolve("out")).isNotEmptyDirectory();
    MisbehavingSubject.append(subject, "not TOML");
    assertThat(check(subject, "out").status()).isEqualTo(2);
    assertThat(folder.resolve("out")).isEmptyDirectory();
  }

  @Test
  void theSameSeedGivesTheSameFileForACrash() throws IOException {
    Path subject = MisbehavingSubject.subject(folder, "crashes_at_random_address", false);

    assertThat(check(subject, "1", CHECKS).out()).contains("SIGSEGV");
    check(subject, "2", CHECKS);

    assertThat(folder.resolve("1/results.json"))
        .hasSameTextualContentAs(folder.resolve("2/results.json"));
  }

  @Test
  void noKnownFailureAcceptsAnExitInAConstructor() throws IOException {
    Path subject = MisbehavingSubject.subject(folder, "exits_in_constructor", false);
    MisbehavingSubject.append(subject, "[known-failures]\n'*' = 'all of it'\n");

    Invocation run = check(subject, "out", CHECKS);

    assertThat(run.out()).contains("exited with status 0 in a constructor");
    assertThat(run.status()).isOne();
  }

  @Test
  void anInterruptedSoakReportsTheRoundsThatItFinished() throws Exception {
    Path subject = MisbehavingSubject.subject(folder, "correct", false);
    // Each round writes this warning's replay file again, so a second version shows a second round.
    Path replay =
        folder.resolve(
            "out/replays/guard.private-"
                + Architectures.named(System.getProperty("os.arch"))
                + ".txt");
    String command =
        Invocation.shellCommand(
            "check", subject, "--checks=guard.private", "--for=1h", "--out", folder.resolve("out"));
    Process soak =
        new ProcessBuilder("sh", "-c", "exec env --default-signal " + command)
            .redirectErrorStream(true)
            .start();
    try {
      Set<Object> versions = new HashSet<>();
      while (versions.size() < 2 && !soak.waitFor(20, TimeUnit.MILLISECONDS)) {
        if (Files.exists(replay)) {
          versions.add(Files.getLastModifiedTime(replay));
        }
      }
      new ProcessBuilder("sh", "-c", "kill -INT " + soak.pid()).start().waitFor();

      assertThat(soak.getInputStream())
          .asString(StandardCharsets.UTF_8)
          .contains("Interrupted", "WARN guard.private", "1 warn");
      assertThat(soak.waitFor()).isEqualTo(130);
      assertThat(verdicts("out")).hasSize(1);
    } finally {
      soak.destroyForcibly();
    }
  }
}
