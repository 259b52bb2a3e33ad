package dev.switchcheck.host;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/**
 * A place to run processes, safe to use from several threads. A file has the same absolute path
 * there as it has here.
 */
public interface Runner extends AutoCloseable {
  /** Either "local" or "container". */
  String name();

  /** The runner's own CPU, as {@code uname -m}, Docker or the JVM names it. */
  String machine();

  /** Makes these files readable there, keeping their execute bits. Symbolic links are followed. */
  void send(Collection<Path> files);

  /** Makes a file that a process wrote there readable here, keeping its execute bit. */
  void receive(Path file);

  /**
   * Starts a process with all three streams attached. Closing its input gives it an end of file;
   * {@link Process#destroyForcibly} ends its streams at once.
   */
  Process start(List<String> command);

  /** Runs a shell script to its end or its time limit. Nothing that it started stays behind. */
  default Completed run(String script, Duration limit) {
    return Completed.await(start(List.of("sh", "-c", "exec 2>&1 </dev/null\n" + script)), limit);
  }

  @Override
  void close();
}
