package dev.switchcheck.cli;

import dev.switchcheck.results.Result;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Publishes a run's results once: at its end, or on Ctrl-C for the rounds that it has finished. */
final class RunPublisher implements AutoCloseable {
  private final Consumer<List<Result>> publish;
  private final Thread onInterrupt;
  private Optional<List<Result>> finished = Optional.empty();
  private boolean published;

  RunPublisher(PrintWriter err, Consumer<List<Result>> publish) {
    this.publish = publish;
    onInterrupt = new Thread(() -> interrupted(err));
    Runtime.getRuntime().addShutdownHook(onInterrupt);
  }

  synchronized void keep(List<Result> rounds) {
    finished = Optional.of(rounds);
  }

  synchronized void publishOnce() {
    if (!published) {
      published = true;
      finished.ifPresent(publish);
    }
  }

  private synchronized void interrupted(PrintWriter err) {
    if (!published) {
      err.println(
          finished.isPresent()
              ? "\nInterrupted. The rounds that were finished:"
              : "\nInterrupted before every check had run once, so there is no report.");
    }
    try {
      publishOnce();
    } catch (RuntimeException e) {
      Main.complain(err, e);
    }
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(onInterrupt);
    } catch (IllegalStateException alreadyRunning) {
      // The JVM is shutting down, and the hook does the rest.
    }
  }
}
