package dev.switchcheck.container;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.model.Info;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.runner.Runner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.testcontainers.dockerclient.DockerClientProviderStrategy;
import org.testcontainers.dockerclient.DockerDesktopClientProviderStrategy;
import org.testcontainers.dockerclient.EnvironmentAndSystemPropertyClientProviderStrategy;
import org.testcontainers.dockerclient.RootlessDockerClientProviderStrategy;
import org.testcontainers.dockerclient.TransportConfig;

/**
 * A Docker engine that answers. It uses Testcontainers' settings and client, but not its client
 * factory, which pulls helper images and starts a privileged one.
 */
public final class Engine {
  private static final int ANSWER_SECONDS = 20;

  private final DockerClient docker;
  private final String machine;

  private Engine(DockerClient docker, String machine) {
    this.docker = docker;
    this.machine = machine;
  }

  /** Finds an engine, or throws a {@link Problem} that lists what was tried. */
  public static Engine connect() {
    try {
      return connect(candidates());
    } catch (Problem e) {
      throw e;
    } catch (RuntimeException e) {
      throw new Problem("cannot use DOCKER_HOST or its settings: " + Failures.reason(e), e);
    }
  }

  static Engine connect(List<TransportConfig> candidates) {
    StringBuilder tried = new StringBuilder("no Docker engine answered (DOCKER_HOST names one):");
    for (TransportConfig candidate : candidates) {
      try {
        return CompletableFuture.supplyAsync(() -> ask(candidate), task -> daemon(task).start())
            .orTimeout(ANSWER_SECONDS, TimeUnit.SECONDS)
            .join();
      } catch (RuntimeException e) {
        tried.append("\n  ").append(candidate.getDockerHost()).append(": ");
        tried.append(Failures.reason(e));
      }
    }
    throw new Problem(tried.toString());
  }

  /** The configured engine alone, if there is one; otherwise the usual sockets. */
  @SuppressWarnings("deprecation") // Marked as internal, but the only way past the factory.
  private static List<TransportConfig> candidates() {
    var settings = new EnvironmentAndSystemPropertyClientProviderStrategy();
    List<TransportConfig> candidates = new ArrayList<>(List.of(settings.getTransportConfig()));
    if (!settings.isApplicable()) {
      var rootless = new RootlessDockerClientProviderStrategy();
      if (rootless.getSocketPath() != null) {
        candidates.add(rootless.getTransportConfig());
      }
      var desktop = new DockerDesktopClientProviderStrategy();
      if (desktop.getSocketPath() != null) {
        candidates.add(desktop.getTransportConfig());
      }
    }
    return candidates;
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "docker-connect");
    thread.setDaemon(true);
    return thread;
  }

  private static Engine ask(TransportConfig candidate) {
    // The client would retry a missing socket for seconds.
    if ("unix".equals(candidate.getDockerHost().getScheme())) {
      Failures.requireListener(Path.of(candidate.getDockerHost().getPath()));
    }
    DockerClient docker = DockerClientProviderStrategy.getClientForConfig(candidate);
    Info info = docker.infoCmd().exec();
    if (!"linux".equals(info.getOsType())) {
      throw new Problem("it runs " + info.getOsType() + " containers, not Linux ones");
    }
    return new Engine(docker, String.valueOf(info.getArchitecture()));
  }

  /** The engine's own CPU, as {@code uname -m} names it. */
  public String machine() {
    return machine;
  }

  /**
   * Starts a container, after building its image if the engine lacks it.
   *
   * @param toolchainPackages the Debian packages that every run needs
   * @param extraPackages those that this run adds, such as {@code libfoo-dev:arm64}
   * @param progress is told of a build, one line at a time, from any thread
   */
  public Runner start(
      Path dockerfile,
      List<String> toolchainPackages,
      List<String> extraPackages,
      Consumer<String> progress) {
    Image image = new Image(dockerfile, toolchainPackages, extraPackages, System.getenv());
    String tag = Failures.attempt("build the image", () -> image.obtain(docker, progress));
    return Failures.attempt(
        "start a container", () -> new ContainerRunner(Container.start(docker, tag), machine));
  }

  DockerClient docker() {
    return docker;
  }
}
