package dev.switchcheck.host.docker;

import com.github.dockerjava.api.async.ResultCallback;
import com.github.dockerjava.api.model.Capability;
import com.github.dockerjava.api.model.Frame;
import com.github.dockerjava.api.model.Ulimit;
import java.util.List;
import org.apache.commons.lang3.function.Failable;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.RemoteDockerImage;

/**
 * An unprivileged container that cannot outlive this JVM, even with Ryuk off. Its main process
 * reads a connection from here until that ends; the engine then removes the container.
 */
final class Container extends GenericContainer<Container> {
  private static final long MOST_PROCESSES = 4096;

  private final Pipe input = Pipe.unbounded();

  Container(RemoteDockerImage image) {
    super(image);
    withCommand("cat").withNetworkMode("none").withLabel("dev.switchcheck", "runner");
    withCreateContainerCmdModifier(
        create -> create.withAttachStdin(true).withStdinOpen(true).withStdInOnce(true));
    withCreateContainerCmdModifier(
        create ->
            create
                .getHostConfig()
                .withCapDrop(Capability.ALL)
                .withSecurityOpts(List.of("no-new-privileges"))
                .withPidsLimit(MOST_PROCESSES)
                .withUlimits(List.of(new Ulimit("core", 0L, 0L)))
                .withInit(true)
                .withAutoRemove(true));
  }

  /** Connects before the start, so that the container never runs without the connection. */
  @Override
  protected void containerIsCreated(String id) {
    var attach = dockerClient.attachContainerCmd(id).withStdIn(input).withStdOut(true);
    Failable.run(
        attach.withFollowStream(true).exec(new ResultCallback.Adapter<Frame>())::awaitStarted);
  }

  @Override
  public void stop() {
    input.end();
    super.stop();
  }
}
