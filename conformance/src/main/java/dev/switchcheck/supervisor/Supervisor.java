package dev.switchcheck.supervisor;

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
  public static final Duration PATIENCE = Duration.ofSeconds(1);

  private static final long GREETING = 0x3174656572676373L;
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
  private static final String LAUNCHER = "ulimit -c 0; exec \"$@\" 3<&0 4>&1 </dev/null >&2";

  private final Executable executable;
  private Process process;
  private boolean wasLost;
  private long features;
  private List<LoadedCode> loaded = List.of();

  public Supervisor(Executable executable) {
    this.executable = executable;
    process = launch();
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
      readGreeting(started.getInputStream());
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

  private void readGreeting(InputStream input) throws IOException {
    ByteBuffer header = read(input, 3 * Long.BYTES);
    if (header.getLong() != GREETING) {
      throw new IOException("no greeting");
    }
    features = header.getLong();
    List<LoadedCode> modules = new ArrayList<>();
    for (long count = header.getLong(); count > 0; count--) {
      ByteBuffer module = read(input, 3 * Long.BYTES + PATH_BYTES);
      String path =
          UTF_8.decode(module.slice(3 * Long.BYTES, PATH_BYTES)).toString().replace("\0", "");
      modules.add(new LoadedCode(path, module.getLong(), module.getLong(), module.getLong()));
    }
    loaded = modules;
  }

  /** One bit for each adapter function that the program defines. */
  public long features() {
    return features;
  }

  public Symbols symbols() {
    return new Symbols(executable, loaded);
  }

  /** A program that is given a file of these bytes serves the request unsupervised. */
  public static byte[] encode(long[] request) {
    return encode(request, 0, PATIENCE);
  }

  private static byte[] encode(long[] request, int flags, Duration patience) {
    ByteBuffer message =
        ByteBuffer.allocate((3 + request.length) * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    message.asLongBuffer().put(request.length).put(flags).put(patience.toMillis()).put(request);
    return message.array();
  }

  /** Serves a request, in a process that has run nothing before if {@code fresh} is set. */
  public Reply exchange(long[] request, boolean fresh, Duration patience) {
    return exchangeSome(List.of(request), fresh, patience).get(0);
  }

  /**
   * Serves requests in order, in one round trip. It answers at least the first, and stops after one
   * that broke down or once the replies are large.
   */
  public List<Reply> exchangeSome(List<long[]> requests, boolean fresh, Duration patience) {
    int count = wasLost ? 1 : requests.size();
    try {
      ByteArrayOutputStream batch = new ByteArrayOutputStream();
      for (int i = 0; i < count; i++) {
        int flags = (fresh && i == 0 ? FRESH_WORKER : 0) | (i < count - 1 ? MORE_FOLLOW : 0);
        batch.write(encode(requests.get(i), flags, patience));
      }
      batch.writeTo(process.getOutputStream());
      process.getOutputStream().flush();
      List<Reply> replies = new ArrayList<>();
      for (long left = read(process.getInputStream(), Long.BYTES).getLong(); left > 0; left--) {
        replies.add(readReply(process.getInputStream()));
      }
      return replies;
    } catch (IOException e) {
      close();
      process = launch();
      // Only requests that go singly show which of them takes the supervisor down.
      wasLost = true;
      Ending lost = new Ending(Ending.Kind.LOST, 0, 0, 0, 0, 0, List.of(), "");
      return count > 1
          ? exchangeSome(requests, fresh, patience)
          : List.of(new Reply(lost, List.of()));
    }
  }

  private static Reply readReply(InputStream input) throws IOException {
    LongBuffer header = read(input, HEADER_WORDS * Long.BYTES).asLongBuffer();
    int traceBytes = (int) header.get(HEADER_WORDS - 2) * Long.BYTES;
    int outputBytes = (int) header.get(HEADER_WORDS - 1);
    ByteBuffer body = read(input, traceBytes + outputBytes);
    Ending.Kind[] kinds = Ending.Kind.values();
    Ending ending =
        new Ending(
            // A subject that writes wildly can reach the mailbox too.
            kinds[Math.floorMod(header.get(0), kinds.length)],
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
    return new Reply(ending, Entry.split(body.limit(traceBytes).asLongBuffer()));
  }

  private static ByteBuffer read(InputStream input, int bytes) throws IOException {
    return ByteBuffer.wrap(IOUtils.readFully(input, bytes)).order(ByteOrder.LITTLE_ENDIAN);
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
