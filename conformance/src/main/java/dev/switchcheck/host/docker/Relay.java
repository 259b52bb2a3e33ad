package dev.switchcheck.host.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.async.ResultCallback;
import com.github.dockerjava.api.model.Frame;
import com.github.dockerjava.api.model.StreamType;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.Problem;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** One {@code docker exec} of relay.c, which runs one process after another. */
final class Relay extends ResultCallback.Adapter<Frame> {
  static final char INPUT = 'I';
  static final char END_INPUT = 'C';
  static final char KILL = 'K';
  private static final char START = 'S';
  private static final char OUTPUT = 'O';
  private static final char ERRORS = 'E';
  private static final int HEADER_BYTES = 5;

  private final Pipe requests = Pipe.unbounded();
  private final Consumer<Relay> whenIdle;
  private byte[] unread = {};
  private @Nullable RelayedProcess process;
  private boolean lost;

  private Relay(Consumer<Relay> whenIdle) {
    this.whenIdle = whenIdle;
  }

  static Relay open(Container container, Consumer<Relay> whenIdle) {
    DockerClient docker = container.getDockerClient();
    Relay relay = new Relay(whenIdle);
    try {
      var create = docker.execCreateCmd(container.getContainerId()).withCmd("switchcheck-relay");
      String exec =
          create.withAttachStdin(true).withAttachStdout(true).withAttachStderr(true).exec().getId();
      return docker.execStartCmd(exec).withStdIn(relay.requests).exec(relay);
    } catch (RuntimeException e) {
      throw connectionLost();
    }
  }

  static Problem connectionLost() {
    return new Problem("the connection to the container was lost; did Docker stop it?");
  }

  synchronized Process start(List<String> command) {
    if (lost) {
      throw connectionLost();
    }
    RelayedProcess started = new RelayedProcess(this);
    process = started;
    send(started, START, ByteBuffer.wrap(("exec " + Shell.join(command)).getBytes(UTF_8)));
    return started;
  }

  /** Sends a frame, unless its sender has ended: the relay may be running another by now. */
  synchronized boolean send(RelayedProcess sender, char type, ByteBuffer bytes) {
    if (!sender.equals(process)) {
      return false;
    }
    ByteBuffer frame = ByteBuffer.allocate(HEADER_BYTES + bytes.remaining());
    requests.put(frame.put((byte) type).putInt(bytes.remaining()).put(bytes).array());
    return true;
  }

  /** Joins Docker's pieces into the relay's frames. */
  @Override
  public void onNext(Frame piece) {
    if (piece.getStreamType() == StreamType.STDERR) {
      current().ifPresent(running -> running.errors().put(piece.getPayload()));
      return;
    }
    unread = ArrayUtils.addAll(unread, piece.getPayload());
    while (unread.length >= HEADER_BYTES) {
      int end = HEADER_BYTES + ByteBuffer.wrap(unread).getInt(1);
      if (unread.length < end) {
        return;
      }
      deliver(unread[0], Arrays.copyOfRange(unread, HEADER_BYTES, end));
      unread = Arrays.copyOfRange(unread, end, unread.length);
    }
  }

  private void deliver(byte type, byte[] bytes) {
    switch (type) {
      case OUTPUT -> current().ifPresent(running -> running.output().put(bytes));
      case ERRORS -> current().ifPresent(running -> running.errors().put(bytes));
      default -> {
        Optional<RelayedProcess> ended = release();
        // Idle first, so that whoever waits for this process can reuse the relay.
        whenIdle.accept(this);
        ended.ifPresent(last -> last.exited(Byte.toUnsignedInt(bytes[0])));
      }
    }
  }

  private synchronized Optional<RelayedProcess> current() {
    return Optional.ofNullable(process);
  }

  private synchronized Optional<RelayedProcess> release() {
    Optional<RelayedProcess> last = current();
    process = null;
    return last;
  }

  @Override
  public void onError(Throwable cause) {
    onComplete();
  }

  @Override
  public void onComplete() {
    synchronized (this) {
      lost = true;
    }
    requests.end();
    release().ifPresent(RelayedProcess::lost);
    super.onComplete();
  }
}
