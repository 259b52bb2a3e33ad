package dev.switchcheck.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.build.Executable;
import dev.switchcheck.problem.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;

/** A running supervisor process. It outlives the workers in which the subject crashes or hangs. */
public final class Supervisor implements AutoCloseable {
  /** How long one step may run or sleep before it counts as a hang. */
  public static final Duration TIME_LIMIT = Duration.ofSeconds(1);

  /** Enough for nearly every step. A hang that only this limit shows is not reported. */
  public static final Duration SHORT_TIME_LIMIT = Duration.ofMillis(75);

  private static final long GREETING = 0x3174656572676373L;
  private static final int REQUESTS = 3;
  private static final int REPLIES = 4;
  private static final int FRESH_WORKER = 1;
  private static final int MORE_FOLLOW = 2;
  private static final int PATH_BYTES = 512;
  private static final int CRASH_FRAMES = 8;
  private static final int HEADER_WORDS = 6 + CRASH_FRAMES + 2;
  private static final int MOST_ERROR_BYTES = 4096;
  private static final int START_SECONDS = 120;

  /**
   * Subjects print, so the channel moves off the standard streams before any of their code runs.
   */
  private static final String LAUNCHER =
      "ulimit -c 0; exec \"$@\" %d<&0 %d>&1 </dev/null >&2".formatted(REQUESTS, REPLIES);

  private final Executable executable;
  private Process process;
  private boolean wasLost;
  private Greeting greeting = new Greeting(0, List.of());

  record Greeting(long features, List<LoadedCode> loaded) {}

  public Supervisor(Executable executable) {
    this.executable = executable;
    process = launch();
  }

  /** The wire has 64-bit words, in the order of the target. */
  private ByteOrder byteOrder() {
    return executable.toolchain().cell().arch().byteOrder();
  }

  private Process launch() {
    List<String> command = new ArrayList<>(List.of("sh", "-c", LAUNCHER, "sh"));
    command.addAll(executable.command());
    Process started = executable.runner().start(command);
    CompletableFuture<String> errors = drain(started.getErrorStream());
    CompletableFuture<Void> deadline =
        CompletableFuture.runAsync(
            started::destroyForcibly,
            CompletableFuture.delayedExecutor(START_SECONDS, TimeUnit.SECONDS));
    try {
      greeting = readGreeting(started.getInputStream(), byteOrder());
      return started;
    } catch (IOException e) {
      String said = errors.completeOnTimeout("", 2, TimeUnit.SECONDS).join();
      started.destroyForcibly();
      throw new Problem("the program was built but does not start:\n" + said.strip(), e);
    } finally {
      deadline.cancel(false);
    }
  }

  private static CompletableFuture<String> drain(InputStream stream) {
    CompletableFuture<String> start = new CompletableFuture<>();
    Thread reader =
        new Thread(
            () -> {
              try (stream) {
                start.complete(new String(stream.readNBytes(MOST_ERROR_BYTES), UTF_8));
                stream.transferTo(OutputStream.nullOutputStream());
              } catch (IOException e) {
                start.complete("");
              }
            });
    reader.setDaemon(true);
    reader.start();
    return start;
  }

  static Greeting readGreeting(InputStream input, ByteOrder order) throws IOException {
    ByteBuffer header = read(input, order, 3 * Long.BYTES);
    if (header.getLong() != GREETING) {
      throw new IOException("no greeting");
    }
    long features = header.getLong();
    List<LoadedCode> modules = new ArrayList<>();
    for (long count = header.getLong(); count > 0; count--) {
      ByteBuffer module = read(input, order, 3 * Long.BYTES + PATH_BYTES);
      String path =
          UTF_8.decode(module.slice(3 * Long.BYTES, PATH_BYTES)).toString().replace("\0", "");
      modules.add(new LoadedCode(path, module.getLong(), module.getLong(), module.getLong()));
    }
    return new Greeting(features, modules);
  }

  /** One bit for each adapter function that the program defines. */
  public long features() {
    return greeting.features();
  }

  public Symbols symbols() {
    return new Symbols(executable, greeting.loaded());
  }

  /** A program that is given a file of these bytes serves the request unsupervised. */
  public static byte[] encode(long[] request, ByteOrder order) {
    return encode(request, order, 0, TIME_LIMIT);
  }

  private static byte[] encode(long[] request, ByteOrder order, int flags, Duration timeLimit) {
    ByteBuffer message = ByteBuffer.allocate((3 + request.length) * Long.BYTES).order(order);
    message.asLongBuffer().put(request.length).put(flags).put(timeLimit.toMillis()).put(request);
    return message.array();
  }

  /** Serves a request, in a process that has run nothing before if {@code fresh} is set. */
  public Reply exchange(long[] request, boolean fresh, Duration timeLimit) {
    return exchangeSome(List.of(request), fresh, timeLimit).get(0);
  }

  /**
   * Serves requests in order, in one round trip. It answers at least the first, and stops after one
   * that broke down or once the replies are large.
   *
   * @throws Problem if the system refused the harness a process, a thread or the like
   */
  public List<Reply> exchangeSome(List<long[]> requests, boolean fresh, Duration timeLimit) {
    int count = wasLost ? 1 : requests.size();
    try {
      ByteArrayOutputStream batch = new ByteArrayOutputStream();
      for (int i = 0; i < count; i++) {
        int flags = (fresh && i == 0 ? FRESH_WORKER : 0) | (i < count - 1 ? MORE_FOLLOW : 0);
        batch.write(encode(requests.get(i), byteOrder(), flags, timeLimit));
      }
      batch.writeTo(process.getOutputStream());
      process.getOutputStream().flush();
      List<Reply> replies = new ArrayList<>();
      for (long left = read(process.getInputStream(), byteOrder(), Long.BYTES).getLong();
          left > 0;
          left--) {
        replies.add(readReply(process.getInputStream(), byteOrder()));
      }
      Ending last = replies.get(replies.size() - 1).ending();
      if (last.kind() == Ending.Reason.AGENT_FAILED) {
        throw new Problem(last.words());
      }
      return replies;
    } catch (IOException e) {
      close();
      process = launch();
      // Only requests that go singly show which of them takes the supervisor down.
      wasLost = true;
      Ending lost = new Ending(Ending.Reason.LOST, 0, 0, 0, 0, 0, List.of(), "");
      return count > 1
          ? exchangeSome(requests, fresh, timeLimit)
          : List.of(new Reply(lost, List.of()));
    }
  }

  private static Reply readReply(InputStream input, ByteOrder order) throws IOException {
    LongBuffer header = read(input, order, HEADER_WORDS * Long.BYTES).asLongBuffer();
    int traceBytes = (int) header.get(HEADER_WORDS - 2) * Long.BYTES;
    int outputBytes = (int) header.get(HEADER_WORDS - 1);
    ByteBuffer body = read(input, order, traceBytes + outputBytes);
    Ending.Reason[] kinds = Ending.Reason.values();
    long kind = header.get(0);
    Ending ending =
        new Ending(
            // A subject that writes wildly can reach the mailbox too.
            kind >= 0 && kind < kinds.length ? kinds[(int) kind] : Ending.Reason.STOPPED,
            (int) header.get(1),
            (int) header.get(2),
            header.get(3),
            header.get(4),
            (int) header.get(5),
            IntStream.range(0, CRASH_FRAMES)
                .mapToObj(i -> header.get(6 + i))
                .takeWhile(pc -> pc != 0)
                .toList(),
            UTF_8.decode(body.slice(traceBytes, outputBytes)).toString());
    return new Reply(ending, TraceRecord.split(body.limit(traceBytes).asLongBuffer()));
  }

  private static ByteBuffer read(InputStream input, ByteOrder order, int bytes) throws IOException {
    return ByteBuffer.wrap(IOUtils.readFully(input, bytes)).order(order);
  }

  /** At the end of its input the supervisor kills the worker, with all that it started. */
  @Override
  public void close() {
    IOUtils.closeQuietly(process.getOutputStream());
    try {
      process.waitFor(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    process.destroyForcibly();
  }
}
