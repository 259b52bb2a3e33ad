package dev.switchcheck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Results;
import dev.switchcheck.results.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The jar alone, away from the checkout, with a cache of its own. */
class JarIT {
  @TempDir Path folder;
  private Path jar;

  @BeforeEach
  void copyTheJar() throws IOException {
    jar =
        Files.copy(
            Invocation.CHECKOUT.resolve("cli/target/switchcheck.jar"), folder.resolve("a b.jar"));
  }

  @Test
  void twoRunsAtOnceFillOneCacheAndAThirdAddsNothing() throws Exception {
    List<Process> runs = List.of(check("one", "--tries", "5"), check("two", "--tries", "5"));
    for (Process run : runs) {
      assertThat(run.waitFor()).as(this::log).isZero();
    }
    List<Path> cached = cache();
    assertThat(cached).anyMatch(file -> file.endsWith("docker/Dockerfile"));

    assertThat(check("three", "--tries", "5").waitFor()).as(this::log).isZero();

    assertThat(cache()).isEqualTo(cached);
    assertThat(Invocation.results(folder.resolve("three")))
        .extracting(Result::status)
        .containsExactly(Status.PASS);
  }

  @Test
  @Timeout(300)
  void aKilledRunLeavesNoProcessAndNoReport() throws Exception {
    Process run = check("out", "--tries", "100000000");
    while (agents().isEmpty()) {
      assertThat(run.isAlive()).as(this::log).isTrue();
      Thread.sleep(50);
    }

    run.destroyForcibly().waitFor();

    while (!agents().isEmpty()) {
      Thread.sleep(50);
    }
    assertThat(folder.resolve("out").resolve(Results.FILE_NAME)).doesNotExist();
  }

  private Process check(String out, String... more) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder = new ProcessBuilder(java, "-jar", jar.toString(), "check", "ucontext");
    builder.command().addAll(List.of("--arch", Tinyco.HOST, "--checks", "schedule.order"));
    builder.command().addAll(List.of("--opt", "O2", "--runner", "local", "--out", out));
    builder.command().addAll(List.of(more));
    builder.environment().put("SWITCHCHECK_CACHE", folder.resolve("cache").toString());
    return builder
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
        .start();
  }

  private List<ProcessHandle> agents() {
    String programs = folder.resolve("cache/programs").toString();
    return ProcessHandle.allProcesses()
        .filter(process -> process.info().command().orElse("").startsWith(programs))
        .toList();
  }

  private List<Path> cache() throws IOException {
    try (Stream<Path> tree = Files.walk(folder.resolve("cache"))) {
      return tree.sorted().toList();
    }
  }

  private String log() {
    return TextFiles.read(folder.resolve("log"));
  }
}
