package dev.switchcheck.host.docker;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/** Passes bytes between any threads; the JDK's piped streams tie each end to one and poll. */
final class Pipe extends InputStream {
  private final Deque<ByteBuffer> chunks = new ArrayDeque<>();
  private final long capacity;
  private long held;
  private boolean ended;

  Pipe(long capacity) {
    this.capacity = capacity;
  }

  static Pipe unbounded() {
    return new Pipe(Long.MAX_VALUE);
  }

  /** Takes over the array, waiting while the pipe is full. After the end, bytes are dropped. */
  synchronized void put(byte[] bytes) {
    try {
      while (held >= capacity && !ended) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (!ended && bytes.length > 0) {
      chunks.add(ByteBuffer.wrap(bytes));
      held += bytes.length;
      notifyAll();
    }
  }

  /** Readers get what the pipe holds, and then an end of file. */
  synchronized void end() {
    ended = true;
    notifyAll();
  }

  @Override
  public synchronized int read(byte[] into, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    try {
      while (held == 0 && !ended) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
    if (held == 0) {
      return -1;
    }
    ByteBuffer chunk = chunks.element();
    int count = Math.min(length, chunk.remaining());
    chunk.get(into, offset, count);
    if (!chunk.hasRemaining()) {
      chunks.remove();
    }
    held -= count;
    notifyAll();
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public synchronized int available() {
    return (int) Math.min(held, Integer.MAX_VALUE);
  }

  @Override
  public synchronized void close() {
    chunks.clear();
    held = 0;
    end();
  }
}
