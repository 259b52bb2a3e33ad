package dev.switchcheck.host.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Starts a container from a new JVM, because Testcontainers reads its settings only once. */
final class SeparateJvm {
  private SeparateJvm() {}

  public static void main(String[] arguments) {
    try {
      Engine engine = Engine.connect();
      System.out.println("connected");
      if (arguments.length > 0) {
        engine.start(Path.of(arguments[0]), List.of(), List.of(), System.out::println).close();
        System.out.println("ran");
      }
    } catch (Problem e) {
      System.out.println(e.getMessage());
    }
  }

  /** All that the JVM printed, on both streams. Without a Dockerfile it only finds the engine. */
  static String run(Path home, Map<String, String> environment, Path... dockerfile)
      throws IOException {
    ProcessBuilder builder =
        command(environment, "-Duser.home=" + home, SeparateJvm.class.getName());
    List.of(dockerfile).forEach(file -> builder.command().add(file.toString()));
    return new String(
        builder.redirectErrorStream(true).start().getInputStream().readAllBytes(), UTF_8);
  }

  static ProcessBuilder command(Map<String, String> environment, String... arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Dcheckout=" + System.getProperty("checkout"),
            "-cp",
            System.getProperty("java.class.path"));
    builder.command().addAll(List.of(arguments));
    builder.environment().remove("JAVA_TOOL_OPTIONS"); // The JVM would print it.
    builder.environment().putAll(environment);
    return builder;
  }
}
