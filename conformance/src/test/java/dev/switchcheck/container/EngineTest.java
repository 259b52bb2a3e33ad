package dev.switchcheck.container;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.dockerjava.api.command.InspectContainerResponse;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.runner.Runner;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.dockerclient.TransportConfig;

/** Finding an engine, building images, and the life of a container. */
@Timeout(900)
class EngineTest {
  @Test
  void listsEverySocketThatItTried(@TempDir Path folder) throws IOException {
    Path absent = folder.resolve("absent.sock");
    Path stale = Files.createFile(folder.resolve("stale.sock"));
    List<TransportConfig> candidates =
        Stream.of(absent, stale)
            .map(path -> TransportConfig.builder().dockerHost(URI.create("unix://" + path)).build())
            .toList();
    assertThatThrownBy(() -> Engine.connect(candidates))
        .isInstanceOf(Problem.class)
        .hasMessageContainingAll(absent + ": ", stale + ": ")
        .hasMessageNotContaining("Exception");
  }

  @Test
  void theTagFollowsTheContentAndNotItsOrder(@TempDir Path folder) throws IOException {
    Path file = TestEngine.DOCKERFILE;
    Path edited = Files.writeString(folder.resolve("Dockerfile"), Files.readString(file) + "#");
    List<String> both = List.of("gcc", "g++");
    String tag = new Image(file, both, List.of(), Map.of()).tag();
    assertThat(new Image(file, List.of("g++", "gcc"), List.of(), Map.of()).tag()).isEqualTo(tag);
    assertThat(
            List.of(
                tag,
                new Image(edited, both, List.of(), Map.of()).tag(),
                new Image(file, List.of("gcc"), List.of(), Map.of()).tag(),
                new Image(file, both, List.of("lld"), Map.of()).tag(),
                new Image(file, both, List.of(), Map.of("SWITCHCHECK_BASE_IMAGE", "a")).tag()))
        .doesNotHaveDuplicates();
  }

  @Test
  void refusesWordsThatAreNotPackages() {
    for (String word : List.of("--reinstall", "gcc-", "two words", "lib*", "")) {
      assertThatThrownBy(() -> new Image(TestEngine.DOCKERFILE, List.of(), List.of(word), Map.of()))
          .hasMessageContaining("not the name of a Debian package");
    }
  }

  @Test
  void anUnavailablePackageGivesAptsMessage() {
    Engine engine = TestEngine.connect();
    assertThatThrownBy(() -> TestEngine.start(engine, "switchcheck-absent"))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("Unable to locate package switchcheck-absent");
  }

  @Test
  void installsPackagesOfAnotherArchitecture() {
    Engine engine = TestEngine.connect();
    String foreign = "libc6:" + (engine.machine().equals("x86_64") ? "arm64" : "amd64");
    try (Runner runner = TestEngine.start(engine, foreign)) {
      assertThat(runner.run("dpkg -s " + foreign, Duration.ofMinutes(1)).output())
          .contains("install ok installed");
    }
  }

  @Test
  void reusesTheImageAndRemovesAConfinedContainerOnClose() throws InterruptedException {
    Engine engine = TestEngine.connect();
    TestEngine.start(engine).close();
    List<String> progress = new ArrayList<>();
    String id;
    try (Runner runner =
        engine.start(
            TestEngine.DOCKERFILE, TestEngine.toolchain(engine), List.of(), progress::add)) {
      id = TestEngine.containerOf(runner);
      InspectContainerResponse container = engine.docker().inspectContainerCmd(id).exec();
      assertThat(container.getMounts()).isEmpty();
      assertThat(container.getHostConfig().getNetworkMode()).isEqualTo("none");
    }
    assertThat(progress).isEmpty();
    awaitRemoval(engine, id);
  }

  @Test
  void aContainerThatGoesAwayIsAProblemAndNotAnExitStatus() {
    Engine engine = TestEngine.connect();
    try (Runner runner = TestEngine.start(engine)) {
      String id = TestEngine.containerOf(runner);
      Process process = runner.start(List.of("sleep", "600"));
      engine.docker().killContainerCmd(id).exec();
      assertThatThrownBy(process::waitFor).isInstanceOf(Problem.class);
      assertThatThrownBy(() -> runner.start(List.of("true")).waitFor()).isInstanceOf(Problem.class);
    }
  }

  @Test
  void nothingOutlivesAKilledJvm() throws Exception {
    Engine engine = TestEngine.connect();
    Process holder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dcheckout=" + System.getProperty("checkout"),
                "-cp",
                System.getProperty("java.class.path"),
                ContainerHolder.class.getName())
            .start();
    String id;
    try {
      id = holder.inputReader().readLine();
      assertThat(exists(engine, id)).isTrue();
    } finally {
      holder.destroyForcibly();
    }
    awaitRemoval(engine, id);
  }

  private static void awaitRemoval(Engine engine, String id) throws InterruptedException {
    for (int wait = 0; wait < 600 && exists(engine, id); wait++) {
      Thread.sleep(100);
    }
    assertThat(exists(engine, id)).as("container %s exists", id).isFalse();
  }

  private static boolean exists(Engine engine, String id) {
    return engine.docker().listContainersCmd().withShowAll(true).exec().stream()
        .anyMatch(container -> container.getId().startsWith(id));
  }
}
