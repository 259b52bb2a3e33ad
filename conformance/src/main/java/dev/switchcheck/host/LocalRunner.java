package dev.switchcheck.host;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/** Runs processes on this machine. */
public final class LocalRunner implements Runner {
  /**
   * Runs $1 in a process group of its own, and kills the group when $1 ends or when the input
   * closes. The input closes at the time limit, and when the JVM dies, even by SIGKILL.
   */
  private static final String IN_GROUP =
      """
      set -m
      sh -c "$1" </dev/null 2>&1 & script=$!
      { read -r; kill -KILL -$script; } >/dev/null & watcher=$!
      set +m
      wait $script; status=$?
      kill -KILL -$script $watcher
      exit $status
      """;

  @Override
  public String name() {
    return "local";
  }

  @Override
  public String machine() {
    return System.getProperty("os.arch");
  }

  @Override
  public void send(Collection<Path> files) {}

  @Override
  public void receive(Path file) {}

  @Override
  public Process start(List<String> command) {
    try {
      return new ProcessBuilder(command).start();
    } catch (IOException e) {
      throw Problem.cannot("start " + command.get(0), e);
    }
  }

  @Override
  public Completed run(String script, Duration limit) {
    return Completed.await(
        start(List.of("bash", "--posix", "-c", IN_GROUP, "bash", script)), limit);
  }

  @Override
  public void close() {}
}
