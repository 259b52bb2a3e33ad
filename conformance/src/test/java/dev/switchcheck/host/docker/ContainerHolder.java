package dev.switchcheck.host.docker;

import dev.switchcheck.host.Runner;
import java.time.Duration;

/** A JVM for a test to kill: it prints its container's id, and then waits on a process there. */
final class ContainerHolder {
  private ContainerHolder() {}

  public static void main(String[] arguments) {
    Runner runner = TestEngine.start(Engine.connect());
    System.out.println(TestEngine.containerOf(runner));
    runner.run("trap '' TERM HUP; sleep 600", Duration.ofMinutes(10));
  }
}
