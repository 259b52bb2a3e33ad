package dev.switchcheck.host.docker;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.exception.DockerClientException;
import dev.switchcheck.host.Runner;
import dev.switchcheck.problem.Problem;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.dockerclient.DockerClientProviderStrategy;
import org.testcontainers.utility.DockerImageName;
import org.testcontainers.utility.ImageNameSubstitutor;
import org.testcontainers.utility.TestcontainersConfiguration;

/** The Docker engine that Testcontainers found. Nothing is pulled or run before {@link #start}. */
public final class Engine {
  private static final int ANSWER_SECONDS = 20;
  static final DockerImageName RYUK = DockerImageName.parse("testcontainers/ryuk:0.14.0");

  // With Ryuk off, Testcontainers cleans up at exit. That throws if the engine is gone or is
  // removing the container already, and Java would print a stack trace.
  static {
    Thread.UncaughtExceptionHandler usual =
        Objects.requireNonNullElse(
            Thread.getDefaultUncaughtExceptionHandler(), (thread, e) -> e.printStackTrace());
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, e) -> {
          if (!DockerClientFactory.TESTCONTAINERS_THREAD_GROUP.equals(thread.getThreadGroup())) {
            usual.uncaughtException(thread, e);
          }
        });
  }

  private final DockerClientFactory factory = DockerClientFactory.instance();
  private final Map<String, String> proxies;

  private Engine(Map<String, String> proxies) {
    this.proxies = proxies;
  }

  /** Finds an engine, or throws a {@link Problem} that lists what was tried. */
  public static Engine connect() {
    TestcontainersConfiguration settings = TestcontainersConfiguration.getInstance();
    String named =
        settings.getUserProperty("tc.host", settings.getEnvVarOrUserProperty("docker.host", ""));
    String address = Sockets.firstListening(named.isEmpty() ? Sockets.usual() : List.of(named));
    Engine engine = new Engine(Proxies.read(System.getenv(), address));
    String unusable = address + " does not answer as a Docker engine for Linux containers";
    // Testcontainers saves its choice in this file. Leave none to a user who had none.
    File saved = new File(System.getProperty("user.home"), ".testcontainers.properties");
    boolean existed = saved.exists();
    try {
      URI found =
          CompletableFuture.supplyAsync(() -> engine.factory.getTransportConfig().getDockerHost())
              .orTimeout(ANSWER_SECONDS, TimeUnit.SECONDS)
              .join();
      // Testcontainers goes on to other engines when the named one fails.
      if (!named.isEmpty() && !found.equals(URI.create(named))) {
        throw new Problem(unusable);
      }
      return engine;
    } catch (CompletionException e) {
      // Only bad settings, such as missing certificates, come with a message that helps.
      throw new Problem(
          e.getCause() instanceof DockerClientException ? address + ": " + reason(e) : unusable, e);
    } finally {
      if (!existed) {
        saved.delete();
      }
    }
  }

  /** The engine's own CPU, as {@code uname -m} names it. */
  public String machine() {
    return String.valueOf(factory.getInfo().getArchitecture());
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
    try {
      Container container = new Container(image.obtain(client(), proxies, progress));
      container.start();
      return new ContainerRunner(container, machine());
    } catch (Exception e) {
      throw e instanceof Problem problem
          ? problem
          : new Problem("Docker could not start a container: " + reason(e), e);
    }
  }

  /** The first call starts Ryuk, Testcontainers' clean-up container, unless it is turned off. */
  private DockerClient client() {
    if (Boolean.parseBoolean(System.getenv("TESTCONTAINERS_RYUK_DISABLED"))) {
      return factory.client();
    }
    DockerImageName ryuk = ImageNameSubstitutor.instance().apply(RYUK);
    // Testcontainers would retry a failed pull for minutes, and then lose the reason.
    try (DockerClient docker =
        DockerClientProviderStrategy.getClientForConfig(factory.getTransportConfig())) {
      if (!Image.exists(docker, ryuk.toString())) {
        docker
            .pullImageCmd(ryuk.getUnversionedPart())
            .withTag(ryuk.getVersionPart())
            .start()
            .awaitCompletion();
      }
      return factory.client();
    } catch (Exception e) {
      throw new Problem(
          "cannot pull or start %s, Testcontainers' clean-up container: %s\nSet TESTCONTAINERS_RYUK_DISABLED=true: switchcheck cleans up without it."
              .formatted(ryuk, reason(e)),
          e);
    }
  }

  private static String reason(Throwable failure) {
    return Objects.toString(ExceptionUtils.getRootCause(failure).getMessage(), "no answer").strip();
  }
}
