package dev.switchcheck.container;

import dev.switchcheck.runner.LocalRunner;
import dev.switchcheck.runner.Runner;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Prints what the container adds to a start and to a round trip. It runs only when named. */
class RunnerBenchmark {
  private static final int REQUEST_BYTES = 2_000;
  private static final int REPLY_BYTES = 15_000;
  private static final String SERVER =
      "while (read(STDIN, $_, %d)) { syswrite(STDOUT, 'x' x %d) }"
          .formatted(REQUEST_BYTES, REPLY_BYTES);

  private interface Operation {
    void run() throws IOException;
  }

  @Test
  void compare() throws IOException {
    try (Runner container = TestEngine.start(TestEngine.connect())) {
      for (int round = 0; round < 3; round++) {
        measure(new LocalRunner());
        measure(container);
      }
    }
  }

  private static void measure(Runner runner) throws IOException {
    long script = medianMicros(200, () -> runner.run("true", Duration.ofMinutes(1)));
    Process server = runner.start(List.of("perl", "-e", SERVER));
    long trip =
        medianMicros(
            3000,
            () -> {
              server.getOutputStream().write(new byte[REQUEST_BYTES]);
              server.getOutputStream().flush();
              if (server.getInputStream().readNBytes(REPLY_BYTES).length < REPLY_BYTES) {
                throw new IOException("the server ended");
              }
            });
    server.destroyForcibly();
    System.out.printf("%-9s script %5d us, round trip %4d us%n", runner.name(), script, trip);
  }

  private static long medianMicros(int count, Operation operation) throws IOException {
    long[] times = new long[count];
    for (int i = 0; i < count; i++) {
      long start = System.nanoTime();
      operation.run();
      times[i] = System.nanoTime() - start;
    }
    Arrays.sort(times);
    return times[count / 2] / 1000;
  }
}
