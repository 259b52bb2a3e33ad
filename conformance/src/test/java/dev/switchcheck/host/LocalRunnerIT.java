package dev.switchcheck.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.switchcheck.problem.Problem;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A script leaves no process behind, not even one whose parent has ended. */
@Timeout(60)
class LocalRunnerIT {
  private final String mark = UUID.randomUUID().toString();
  private final String orphan = "(sh -c 'sleep 100; :' " + mark + " &); ";

  @Test
  void theTimeLimitEndsAllThatTheScriptStarted() throws InterruptedException {
    assertThatThrownBy(() -> new LocalRunner().run(orphan + "sleep 100", Duration.ofMillis(500)))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("did not finish");
    awaitNoProcess();
  }

  @Test
  void soDoesTheEndOfTheScript() throws InterruptedException {
    assertThat(
            new LocalRunner().run(orphan + "cat; echo a; echo b >&2; exit 3", Duration.ofDays(1)))
        .isEqualTo(new Completed(3, "a\nb\n"));
    awaitNoProcess();
  }

  private void awaitNoProcess() throws InterruptedException {
    while (ProcessHandle.allProcesses()
        .anyMatch(process -> process.info().commandLine().orElse("").contains(mark))) {
      Thread.sleep(20);
    }
  }
}
