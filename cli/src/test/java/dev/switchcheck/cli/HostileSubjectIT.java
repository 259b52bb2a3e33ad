package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.switchcheck.cli.FaultLibrary.AdapterKind;
import dev.switchcheck.host.docker.Engine;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A subject that mistreats its process gets a verdict, and leaves nothing running. */
@Timeout(900)
class HostileSubjectIT {
  /** What each habit's message must match; one that is empty is harmless, and must pass. */
  private static final Map<String, String> HABITS =
      Map.of(
          "prints_without_end", "hung at step 2.*it printed: x+",
          "prints_megabytes", "",
          // Which limit it meets first depends on the speed of the machine's memory.
          "allocates_without_end", "(went past the memory limit|hung).* at step 2",
          "forks_without_end", "forked more than 64 times at step 2",
          "starts_daemon", "",
          "closes_descriptors", "",
          "spins_deaf", "hung at step 2",
          "sleeps_deaf", "hung at step 2",
          "exits_halfway", "exited with status 0 at step 2",
          "crashes_in_constructor", "SIGSEGV.*start_up");

  @TempDir private Path out;

  /** What these subjects call their processes; another checkout may be testing too. */
  private final String processName = "h" + Integer.toHexString(Invocation.CHECKOUT.hashCode());

  @ParameterizedTest
  @ValueSource(strings = {"x86_64", "aarch64"})
  void getsAVerdictOnThisMachine(String arch) throws IOException {
    assertVerdicts("--runner", "local", "--arch", arch);
  }

  @Test
  void getsAVerdictInAContainer() throws IOException {
    try {
      Engine.connect();
    } catch (Problem e) {
      if ("container".equals(System.getProperty("runner"))) {
        throw e;
      }
      abort(e.getMessage());
    }
    assertVerdicts("--runner", "container", "--arch", "x86_64");
  }

  @Test
  void aSupervisorThatIsLostAmongManySchedulesIsAFailure() throws IOException {
    Path subject = subject("kills_its_parent_late");
    Invocation.of(
        "check",
        subject,
        "--arch",
        "x86_64",
        "--checks",
        "schedule.order",
        "--seed",
        1,
        "--out",
        out);

    assertThat(Invocation.results(out))
        .singleElement()
        .satisfies(
            result -> {
              assertThat(result.status()).isEqualTo(Status.FAIL);
              assertThat(result.message()).contains("supervisor was killed");
            });
  }

  private void assertVerdicts(String... where) throws IOException {
    Stream<Object> command =
        Stream.of(
            "check", "--checks", "schedule.argument", "--tries", 2, "--seed", 1, "--out", out);
    Invocation run =
        Invocation.of(
            Stream.of(command, Stream.of(where), HABITS.keySet().stream().map(this::subject))
                .flatMap(part -> part)
                .toArray());

    assertThat(run.status()).as("%s%s", run.out(), run.err()).isEqualTo(1);
    List<Result> results = Invocation.results(out);
    assertThat(results).extracting(Result::subject).hasSameElementsAs(HABITS.keySet());
    for (Result result : results) {
      String expected = HABITS.get(result.subject());
      assertThat(result.status())
          .as("%s: %s", result.subject(), result.message())
          .isEqualTo(expected.isEmpty() ? Status.PASS : Status.FAIL);
      assertThat(result.message()).containsPattern("(?s)" + expected).hasSizeLessThan(2000);
    }
    assertThat(ProcessHandle.allProcesses().filter(this::isLiveSubject)).isEmpty();
  }

  private Path subject(String habit) {
    return FaultLibrary.subject(
        habit, AdapterKind.HOSTILE, List.of("-DFAULT=" + habit, "-DPROCESS_NAME=" + processName));
  }

  private boolean isLiveSubject(ProcessHandle process) {
    try {
      byte[] stat = Files.readAllBytes(Path.of("/proc/" + process.pid() + "/stat"));
      return new String(stat, StandardCharsets.UTF_8)
          .matches("(?s).*\\(" + processName + "\\) [^ZX].*");
    } catch (IOException e) {
      if (process.isAlive()) {
        throw new UncheckedIOException(e);
      }
      return false;
    }
  }
}
