package dev.switchcheck.host.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.InspectContainerResponse;
import dev.switchcheck.host.Runner;
import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.DockerClientFactory;

/** Building images, and the life of a container, on a real engine. */
@Timeout(900)
class EngineIT {
  private static final Path HOME = Path.of(System.getProperty("user.home"));

  @Test
  void theBuildGetsProxiesAndHidesTheirPasswords(@TempDir Path folder) throws Exception {
    TestEngine.connect();
    Path dockerfile = dockerfile(folder, "RUN echo \"$https_proxy and $NO_PROXY\"; exit 1");
    assertThat(SeparateJvm.run(HOME, proxy(folder, "one"), dockerfile))
        .endsWith("cannot build the container image:\n  http://one.invalid and .example\n")
        .doesNotContain("secret");
  }

  @Test
  void theImageOutlivesItsJvmAndIsReusedUnderOtherSettings(@TempDir Path folder) throws Exception {
    TestEngine.connect();
    Path dockerfile = dockerfile(folder, "LABEL unique=" + UUID.randomUUID());
    String tag = new Image(dockerfile, List.of(), List.of(), System.getenv()).tag();
    assertThat(SeparateJvm.run(HOME, proxy(folder, "one"), dockerfile))
        .isEqualTo(
            "connected\nbuilding the container image " + tag + "; later runs reuse it\nran\n");
    try {
      Map<String, String> other = new HashMap<>(proxy(folder, "two"));
      other.put("TESTCONTAINERS_RYUK_DISABLED", "true");
      other.put("TESTCONTAINERS_HUB_IMAGE_NAME_PREFIX", "mirror.invalid/");
      assertThat(SeparateJvm.run(HOME, other, dockerfile)).isEqualTo("connected\nran\n");
      assertThat(docker().inspectImageCmd(tag).exec().toString()).doesNotContain("secret");
    } finally {
      docker().removeImageCmd(tag).withForce(true).exec();
    }
  }

  private static Path dockerfile(Path folder, String step) throws IOException {
    return Files.writeString(
        folder.resolve("Dockerfile"),
        "ARG BASE_IMAGE=debian:12-slim\nFROM ${BASE_IMAGE} AS runner\n" + step);
  }

  private static Map<String, String> proxy(Path folder, String host) throws IOException {
    Files.writeString(
        folder.resolve("config.json"),
        """
        {"proxies": {"default": {"httpsProxy": "http://me:secret@%s.invalid", "noProxy": ".example"}}}
        """
            .formatted(host));
    return Map.of("DOCKER_CONFIG", folder.toString());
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
      InspectContainerResponse container = docker().inspectContainerCmd(id).exec();
      assertThat(container.getMounts()).isEmpty();
      assertThat(container.getHostConfig().getNetworkMode()).isEqualTo("none");
      assertThat(container.getHostConfig().getPidsLimit()).isEqualTo(4096);
      assertThat(container.getConfig().getLabels())
          .containsEntry(
              DockerClientFactory.TESTCONTAINERS_SESSION_ID_LABEL, DockerClientFactory.SESSION_ID);
    }
    assertThat(progress).isEmpty();
    awaitRemoval(id);
  }

  @Test
  void aContainerThatGoesAwayIsAProblemAndNotAnExitStatus() {
    Engine engine = TestEngine.connect();
    try (Runner runner = TestEngine.start(engine)) {
      String id = TestEngine.containerOf(runner);
      Process process = runner.start(List.of("sleep", "600"));
      docker().killContainerCmd(id).exec();
      assertThatThrownBy(process::waitFor).isInstanceOf(Problem.class);
      assertThatThrownBy(() -> runner.start(List.of("true")).waitFor()).isInstanceOf(Problem.class);
    }
  }

  @Test
  void withRyukOffNothingOutlivesAKilledJvm() throws Exception {
    TestEngine.connect();
    Process holder =
        SeparateJvm.command(
                Map.of("TESTCONTAINERS_RYUK_DISABLED", "true"), ContainerHolder.class.getName())
            .start();
    String id;
    try {
      id = holder.inputReader().readLine();
      assertThat(exists(id)).isTrue();
    } finally {
      holder.destroyForcibly();
    }
    awaitRemoval(id);
  }

  private static void awaitRemoval(String id) throws InterruptedException {
    for (int wait = 0; wait < 600 && exists(id); wait++) {
      Thread.sleep(100);
    }
    assertThat(exists(id)).as("container %s exists", id).isFalse();
  }

  private static DockerClient docker() {
    return DockerClientFactory.instance().client();
  }

  private static boolean exists(String id) {
    return docker().listContainersCmd().withShowAll(true).exec().stream()
        .anyMatch(container -> container.getId().startsWith(id));
  }
}
