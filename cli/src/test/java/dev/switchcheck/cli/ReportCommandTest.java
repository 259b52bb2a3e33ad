package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.host.LocalRunner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.results.CellLabel;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Results;
import dev.switchcheck.results.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Merging and showing stored results. */
class ReportCommandTest {
  private static final String REPLAY = "replays/schedule.order-x86_64.txt";

  @TempDir private Path folder;

  private static Result result(String subject, Status status, @Nullable String replay) {
    return new Result(
        new CellLabel(subject, "x86_64", "gcc", "O2", "local", null, null),
        "schedule.order",
        status,
        1,
        "said " + subject,
        replay == null ? null : 1,
        replay,
        null,
        null);
  }

  private Path store(String name, Results.@Nullable Shard shard, Result... results) {
    TextFiles.write(
        folder.resolve(name + "/results.json"),
        new Results(1, "seed of " + name, shard, List.of(results)).toJson());
    return folder.resolve(name);
  }

  private Path failed(String name) {
    TextFiles.write(folder.resolve(name + "/" + REPLAY), "steps of " + name);
    return store(name, null, result(name, Status.FAIL, REPLAY));
  }

  @ParameterizedTest
  @CsvSource({
    "PASS,WARN,0",
    "KNOWN_FAILURE,SKIPPED,0",
    "PASS,FAIL,1",
    "FAIL,ERROR,2",
    "SKIPPED,UNSUPPORTED,2"
  })
  void theExitStatusIsTheMergedVerdict(Status first, Status second, int status) {
    Path one = store("one", new Results.Shard(1, 3, "r"), result("a", first, null));
    Path two = store("two", new Results.Shard(2, 3, "r"), result("b", second, null));
    Path empty = store("three", new Results.Shard(3, 3, "r"));
    Invocation run = Invocation.of("report", empty, two, one);
    assertThat(run.err()).isEmpty();
    assertThat(run.status()).isEqualTo(status);
  }

  @Test
  void aSetThatIsNotWholeIsRefused() {
    Path one = store("one", new Results.Shard(1, 2, "r"), result("a", Status.PASS, null));
    Path stranger = store("stranger", new Results.Shard(2, 2, "s"), result("b", Status.PASS, null));
    Path cell = store("cell", null, result("a", Status.PASS, null));
    assertRefused("missing shard 2/2", one);
    assertRefused("both hold shard 1/2", one, one);
    assertRefused("of a different run", one, stranger);
    assertRefused("both hold schedule.order for a x86_64", cell, cell);
    assertRefused("no such file", cell, folder.resolve("absent"));
    assertRefused("cannot exist", store("odd", new Results.Shard(3, 2, "r")));
  }

  private void assertRefused(String cause, Path... parts) {
    Path out = store("merged", null, result("earlier", Status.PASS, null));
    Invocation run =
        Invocation.of(Stream.concat(Stream.of("report", "--out", out), Stream.of(parts)).toArray());
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(cause);
    assertThat(run.out()).isEmpty();
    assertThat(out).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({"elsewhere", "b"})
  void eachFailureKeepsItsReplayFileAndSeed(String name) throws IOException {
    Path out = folder.resolve(name);
    assertThat(
            Invocation.of("report", failed("a"), failed("b").resolve("results.json"), "--out", out)
                .status())
        .isEqualTo(1);
    assertThat(Invocation.results(out))
        .hasSize(2)
        .allSatisfy(
            result -> {
              assertThat(out.resolve(String.valueOf(result.replay())))
                  .hasContent("steps of " + result.subject());
              assertThat(result.seed()).isEqualTo("seed of " + result.subject());
            });
  }

  @Test
  void noFileFromOutsideAFolderIsCarriedAlong() {
    TextFiles.write(folder.resolve("private.txt"), "not a replay file");
    Path out = folder.resolve("merged");
    Invocation run =
        Invocation.of(
            "report", store("a", null, result("a", Status.FAIL, "../private.txt")), "--out", out);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("left out the replay file");
    assertThat(out.resolve("replays")).doesNotExist();
  }

  @Test
  void theChecklistFollowsTheResults() {
    assertThat(Invocation.of("report", failed("a"), "--checklist").out())
        .containsSubsequence(
            "Porting checklist: a on x86_64", "[ ] The first switch", "fail: schedule.order");
  }

  @Test
  void onlyATerminalWithoutNoColorGetsColour() {
    Path results = failed("a");
    assertThat(onTerminal("", results)).contains("\033[31mFAIL");
    assertThat(onTerminal("1", results)).contains("FAIL").doesNotContain("\033");
    assertThat(Invocation.of("report", results).out()).contains("FAIL").doesNotContain("\033");
  }

  private static String onTerminal(String noColor, Path results) {
    String command = Invocation.shellCommand("report", results);
    return new LocalRunner()
        .run(
            "TERM=xterm NO_COLOR=" + noColor + " script -qc " + Shell.quote(command) + " /dev/null",
            Duration.ofMinutes(2))
        .output();
  }
}
