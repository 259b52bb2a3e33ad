package dev.switchcheck.container;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.async.ResultCallback;
import com.github.dockerjava.api.model.Capability;
import com.github.dockerjava.api.model.Frame;
import com.github.dockerjava.api.model.HostConfig;
import com.github.dockerjava.api.model.Ulimit;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * An unprivileged container that cannot outlive this JVM. Its main process reads a connection from
 * here until that ends, however the JVM does; the engine then removes the container.
 */
final class Container implements AutoCloseable {
  private static final Map<String, String> LABELS = Map.of("dev.switchcheck", "runner");
  private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);
  private static final long MOST_PROCESSES = 4096;

  private final DockerClient docker;
  private final String id;
  private final Pipe lifeline = Pipe.unbounded();

  private Container(DockerClient docker, String id) {
    this.docker = docker;
    this.id = id;
  }

  static Container start(DockerClient docker, String image) throws InterruptedException {
    removeAbandoned(docker);
    HostConfig confinement =
        HostConfig.newHostConfig()
            .withCapDrop(Capability.ALL)
            .withSecurityOpts(List.of("no-new-privileges"))
            .withNetworkMode("none")
            .withPidsLimit(MOST_PROCESSES)
            .withUlimits(List.of(new Ulimit("core", 0L, 0L)))
            .withInit(true)
            .withAutoRemove(true);
    String id =
        docker
            .createContainerCmd(image)
            .withHostConfig(confinement)
            .withLabels(LABELS)
            .withCmd("cat")
            .withAttachStdin(true)
            .withStdinOpen(true)
            .withStdInOnce(true)
            .exec()
            .getId();
    Container container = new Container(docker, id);
    try {
      docker
          .attachContainerCmd(id)
          .withStdIn(container.lifeline)
          .withStdOut(true)
          .withFollowStream(true)
          .exec(new ResultCallback.Adapter<Frame>())
          .awaitStarted();
      docker.startContainerCmd(id).exec();
      return container;
    } catch (RuntimeException | InterruptedException e) {
      container.close();
      throw e;
    }
  }

  /** A JVM that is killed between creating a container and starting it leaves that one behind. */
  private static void removeAbandoned(DockerClient docker) {
    long cutoff = Instant.now().minus(ABANDONED_AFTER).getEpochSecond();
    docker
        .listContainersCmd()
        .withShowAll(true)
        .withLabelFilter(LABELS)
        .withStatusFilter(List.of("created"))
        .exec()
        .stream()
        .filter(found -> found.getCreated() < cutoff)
        .forEach(found -> new Container(docker, found.getId()).close());
  }

  Relay openRelay(Consumer<Relay> whenIdle) {
    return Failures.attempt("start a process", () -> Relay.open(docker, id, whenIdle));
  }

  @Override
  public void close() {
    lifeline.end();
    try {
      docker.removeContainerCmd(id).withForce(true).exec();
    } catch (RuntimeException ignored) {
      // It is gone already, or goes with the lifeline. Neither should spoil a finished run.
    }
  }
}
