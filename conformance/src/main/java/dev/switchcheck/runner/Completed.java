package dev.switchcheck.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The exit status of a finished process, and what it printed. */
public record Completed(int status, String output) {
  private static final int MOST_BYTES = 4 << 20;

  public boolean succeeded() {
    return status == 0;
  }

  static Completed await(Process process, Duration limit) {
    CompletableFuture<Boolean> overdue =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS);
    CompletableFuture<Boolean> killed =
        overdue.thenApply(late -> late && process.destroyForcibly() != null);
    try (InputStream output = process.getInputStream()) {
      String text = new String(output.readNBytes(MOST_BYTES), UTF_8);
      output.transferTo(OutputStream.nullOutputStream());
      int status = process.waitFor();
      overdue.complete(false);
      if (killed.join()) {
        throw new Problem("a tool did not finish within " + limit.toSeconds() + " s:\n" + text);
      }
      return new Completed(status, text);
    } catch (IOException e) {
      throw Problem.cannot("read a tool's output", e);
    } catch (InterruptedException e) {
      process.destroyForcibly();
      Thread.currentThread().interrupt();
      throw new Problem("interrupted", e);
    }
  }
}
