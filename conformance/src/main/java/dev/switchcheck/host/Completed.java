package dev.switchcheck.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The exit status of a finished process, and what it printed. */
public record Completed(int status, String output) {
  private static final int MOST_BYTES = 4 << 20;
  private static final int MOST_MESSAGE_LINES = 40;

  public boolean succeeded() {
    return status == 0;
  }

  /** As much of the output as a message has room for. */
  public String firstLines() {
    return output.lines().limit(MOST_MESSAGE_LINES).collect(Collectors.joining("\n"));
  }

  /** The same from its end, where a build tool says what went wrong. */
  public String lastLines() {
    return output
        .lines()
        .skip(Math.max(0, output.lines().count() - MOST_MESSAGE_LINES))
        .collect(Collectors.joining("\n"));
  }

  static Completed await(Process process, Duration limit) {
    CompletableFuture<Boolean> overdue = new CompletableFuture<>();
    CompletableFuture<Boolean> killed =
        overdue
            .completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS)
            .thenApply(late -> late && process.destroyForcibly() != null);
    String text = "";
    try (InputStream output = process.getInputStream()) {
      text = new String(output.readNBytes(MOST_BYTES), UTF_8);
      output.transferTo(OutputStream.nullOutputStream());
      int status = process.waitFor();
      overdue.complete(false);
      if (!killed.join()) {
        return new Completed(status, text);
      }
    } catch (IOException e) {
      // Killing the process also closes its streams.
      if (overdue.complete(false)) {
        throw Problem.cannot("read a tool's output", e);
      }
    } catch (InterruptedException e) {
      process.destroyForcibly();
      Thread.currentThread().interrupt();
      throw new Problem("interrupted", e);
    }
    throw new Problem("a tool did not finish within " + limit.toSeconds() + " s:\n" + text);
  }
}
