package dev.switchcheck.runner;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** Runs processes on this machine. */
public final class LocalRunner implements Runner {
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
  public void close() {}
}
