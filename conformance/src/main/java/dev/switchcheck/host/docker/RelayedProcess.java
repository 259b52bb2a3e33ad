package dev.switchcheck.host.docker;

import dev.switchcheck.problem.Problem;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A process in the container. Its descendants are killed when it ends. It has no pid here. */
final class RelayedProcess extends Process {
  private static final int MOST_UNREAD_BYTES = 1 << 20;
  private static final int KILLED = 128 + 9;
  private static final int LOST = -1;

  private final Relay relay;
  private final OutputStream input = new BufferedOutputStream(new Input());
  private final Pipe output = new Pipe(MOST_UNREAD_BYTES);
  private final Pipe errors = new Pipe(MOST_UNREAD_BYTES);
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile boolean destroyed;
  private volatile int status;

  RelayedProcess(Relay relay) {
    this.relay = relay;
  }

  Pipe output() {
    return output;
  }

  Pipe errors() {
    return errors;
  }

  void exited(int exitStatus) {
    status = exitStatus;
    ended.countDown();
    output.end();
    errors.end();
  }

  void lost() {
    exited(destroyed ? KILLED : LOST);
  }

  @Override
  public OutputStream getOutputStream() {
    return input;
  }

  @Override
  public InputStream getInputStream() {
    return output;
  }

  @Override
  public InputStream getErrorStream() {
    return errors;
  }

  @Override
  public int waitFor() throws InterruptedException {
    ended.await();
    return exitValue();
  }

  @Override
  public boolean waitFor(long limit, TimeUnit unit) throws InterruptedException {
    return ended.await(limit, unit);
  }

  @Override
  public boolean isAlive() {
    return ended.getCount() > 0;
  }

  /** Throws a {@link Problem} if the container went away, which is no verdict on a subject. */
  @Override
  public int exitValue() {
    if (isAlive()) {
      throw new IllegalThreadStateException("the process still runs");
    }
    if (status == LOST) {
      throw Relay.connectionLost();
    }
    return status;
  }

  @Override
  public void destroy() {
    destroyed = true;
    output.end();
    errors.end();
    relay.send(this, Relay.KILL, ByteBuffer.allocate(0));
  }

  private final class Input extends OutputStream {
    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (!relay.send(RelayedProcess.this, Relay.INPUT, ByteBuffer.wrap(bytes, offset, length))) {
        throw new IOException("the process has ended");
      }
    }

    @Override
    public void close() {
      relay.send(RelayedProcess.this, Relay.END_INPUT, ByteBuffer.allocate(0));
    }
  }
}
