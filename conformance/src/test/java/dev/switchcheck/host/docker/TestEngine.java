package dev.switchcheck.host.docker;

import static org.junit.jupiter.api.Assumptions.abort;

import dev.switchcheck.build.Toolchain;
import dev.switchcheck.host.Runner;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.target.Architectures;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The real engine that these tests run against. */
final class TestEngine {
  static final Path DOCKERFILE = Path.of(System.getProperty("checkout"), "docker", "Dockerfile");

  private TestEngine() {}

  /** Skips the test aloud when no engine answers, unless -Drunner=container demands one. */
  static Engine connect() {
    try {
      return Engine.connect();
    } catch (Problem e) {
      if ("container".equals(System.getProperty("runner"))) {
        throw e;
      }
      System.err.println("Skipping container tests: " + e.getMessage());
      return abort(e.getMessage());
    }
  }

  static Runner start(Engine engine, String... extraPackages) {
    return engine.start(DOCKERFILE, toolchain(engine), List.of(extraPackages), line -> {});
  }

  /** That of real runs, so that all tests share the image's slowest layer. */
  static List<String> toolchain(Engine engine) {
    return Toolchain.packagesFor(Architectures.ALL, engine.machine());
  }

  /** Docker names a container's host after its id. */
  static String containerOf(Runner runner) {
    return runner.run("uname -n", Duration.ofMinutes(1)).output().strip();
  }
}
