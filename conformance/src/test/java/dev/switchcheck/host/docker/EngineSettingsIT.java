package dev.switchcheck.host.docker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a user reads when the engine or Ryuk fails. These tests need no Docker. */
@Timeout(value = 100, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EngineSettingsIT {
  private static final String SETTING = "Set TESTCONTAINERS_RYUK_DISABLED=true";

  @TempDir Path home;

  /** It listens on rootless Docker's socket, the first that Testcontainers falls back to. */
  private FakeEngine engine(Map<String, String> more) throws IOException {
    Map<String, String> answers = new HashMap<>(more);
    answers.put("/_ping", "OK");
    answers.put("/info", "{\"OSType\": \"linux\", \"Architecture\": \"x86_64\", \"MemTotal\": 1}");
    answers.put("/version", "{\"Version\": \"28.0.0\", \"ApiVersion\": \"1.44\"}");
    return new FakeEngine(home.resolve("docker.sock"), answers);
  }

  private String run(String address, boolean ryuk, Path... dockerfile) throws IOException {
    return SeparateJvm.run(
        home,
        Map.of(
            "DOCKER_HOST",
            address,
            "DOCKER_CONFIG",
            home.toString(),
            "XDG_RUNTIME_DIR",
            home.toString(),
            "TESTCONTAINERS_HOST_OVERRIDE",
            "localhost",
            "TESTCONTAINERS_HUB_IMAGE_NAME_PREFIX",
            "",
            "TESTCONTAINERS_CHECKS_DISABLE",
            "",
            "TESTCONTAINERS_RYUK_DISABLED",
            ryuk ? "" : "true"),
        dockerfile);
  }

  @Test
  void aDeadDockerHostIsNotReplacedByAnotherEngine() throws IOException {
    try (FakeEngine other = engine(Map.of())) {
      String dead = "unix://" + home.resolve("dead.sock");
      assertThat(run(dead, true))
          .startsWith("no Docker engine answered")
          .contains(dead)
          .hasLineCount(2);
      assertThat(other.requests).isEmpty();
    }
  }

  @Test
  void aBrokenDockerHostIsNotReplacedEitherAndNoFileIsLeft() throws IOException {
    try (FakeEngine other = engine(Map.of());
        FakeEngine broken = new FakeEngine(home.resolve("broken.sock"), Map.of())) {
      assertThat(run(broken.address, true))
          .startsWith(broken.address + " does not answer")
          .hasLineCount(1);
      assertThat(other.requests).as("Testcontainers' fall-back").isNotEmpty();
      assertThat(home.resolve(".testcontainers.properties")).doesNotExist();
    }
  }

  @Test
  void findingTheEngineIsQuietAndStartsNothing() throws IOException {
    try (FakeEngine engine = engine(Map.of())) {
      assertThat(run(engine.address, true)).isEqualTo("connected\n");
      assertThat(engine.requests).allMatch(request -> request.matches("GET \\S*/(_ping|info) .*"));
    }
  }

  @Test
  void aFailedPullOfRyukIsNotRepeatedAndNamesTheCauseAndTheSetting() throws IOException {
    try (FakeEngine engine = engine(Map.of("GET /v1.44/images/", FakeEngine.NOT_FOUND))) {
      assertThat(run(engine.address, true, TestEngine.DOCKERFILE))
          .contains("testcontainers/ryuk", FakeEngine.REFUSAL, SETTING)
          .hasLineCount(3);
      assertThat(engine.requests)
          .filteredOn(request -> request.contains("/images/create"))
          .hasSize(1);
    }
  }

  /** Fails when a new Testcontainers wants another Ryuk than the one that is pulled for it. */
  @Test
  void testcontainersStartsTheRyukThatWasLookedFor() throws IOException {
    Map<String, String> images =
        Map.of(
            "/images/json",
            "[{\"RepoTags\": [\"" + Engine.RYUK + "\"], \"Created\": 1}]",
            "/images/" + Engine.RYUK,
            "{}",
            "/images/create",
            FakeEngine.NOT_FOUND);
    try (FakeEngine engine = engine(images)) {
      assertThat(run(engine.address, true, TestEngine.DOCKERFILE))
          .contains(FakeEngine.REFUSAL, SETTING)
          .hasLineCount(3);
      assertThat(engine.requests)
          .anyMatch(request -> request.contains("/containers/create?name=testcontainers-ryuk"))
          .noneMatch(request -> request.contains("/images/create"));
    }
  }

  @Test
  void aFailedCleanUpAtExitPrintsNoStackTrace() throws IOException {
    try (FakeEngine engine = engine(Map.of())) {
      assertThat(run(engine.address, false, TestEngine.DOCKERFILE))
          .contains("Docker could not start a container", FakeEngine.REFUSAL)
          .hasLineCount(2);
      assertThat(engine.requests).anyMatch(request -> request.contains("/containers/json"));
    }
  }
}
