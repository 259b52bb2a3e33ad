package dev.switchcheck.container;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/** Words the Docker client's exceptions for someone who does not read Java. */
final class Failures {
  private Failures() {}

  /** Runs calls to Docker; {@code action} reads like "start a container". */
  static <T> T attempt(String action, Callable<T> calls) {
    try {
      return calls.call();
    } catch (Problem e) {
      throw e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Problem("interrupted", e);
    } catch (Exception e) {
      throw new Problem("Docker could not " + action + ": " + reason(e), e);
    }
  }

  static String reason(Throwable failure) {
    Throwable cause = failure.getCause();
    if (cause != null && !(failure instanceof Problem)) {
      return reason(cause);
    }
    return failure instanceof TimeoutException
        ? "no answer in time"
        : String.valueOf(failure.getMessage()).strip();
  }

  static void requireListener(Path socket) {
    try {
      SocketChannel.open(UnixDomainSocketAddress.of(socket)).close();
    } catch (IOException e) {
      throw new Problem(reason(e), e);
    }
  }
}
