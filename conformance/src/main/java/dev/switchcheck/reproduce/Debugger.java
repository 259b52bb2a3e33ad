package dev.switchcheck.reproduce;

import dev.switchcheck.agent.Program;
import dev.switchcheck.build.Builder;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Requirement;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.supervisor.Supervisor;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Opens gdb on a scene, on this machine's terminal, stopped just before the failing step. */
public record Debugger(String gdb) {
  private static final Duration STUB_PATIENCE = Duration.ofMinutes(1);
  private static final int STUB_POLL_MILLIS = 20;

  /** Refuses, with the packages to install, unless this machine can build and debug the cell. */
  public static Debugger find(Cell cell, Builder local) {
    List<String> missing = new ArrayList<>();
    local.missing(cell, false).stream()
        .map(Requirement::debianPackage)
        .filter(name -> !name.isEmpty())
        .forEach(missing::add);
    Optional<String> gdb =
        Stream.of("gdb-multiarch", "gdb")
            .limit(local.toolchain(cell).isCross() ? 1 : 2)
            .filter(name -> local.runner().run("command -v " + name, STUB_PATIENCE).succeeded())
            .findFirst();
    if (gdb.isEmpty()) {
      missing.add("gdb-multiarch");
    }
    if (!missing.isEmpty()) {
      throw new Problem(
          "--gdb runs on this machine, never in a container; install the Debian packages: "
              + String.join(" ", missing));
    }
    return new Debugger(gdb.orElseThrow());
  }

  /** Returns when gdb ends, leaving no process and no file behind. */
  public void open(Scene scene) {
    try (Session session = new Session()) {
      GdbScript script = new GdbScript(scene);
      long[] program = Program.encode(script.plan(), scene.trials().watched(), scene.cell().arch());
      Path request = Files.write(session.folder.resolve("request"), Supervisor.encode(program));
      List<String> agent = List.of(scene.executable().file().toString(), request.toString());
      Optional<Path> stub = Optional.empty();
      if (!scene.executable().emulator().isEmpty()) {
        stub = Optional.of(startStub(session, scene.executable().emulator(), agent));
      }
      Path commands = Files.write(session.folder.resolve("commands.gdb"), script.lines(stub));
      List<String> command = new ArrayList<>(List.of(gdb, "-q", "-x", commands.toString()));
      command.add("--args");
      command.addAll(agent);
      Process debugger = session.start(new ProcessBuilder(command).inheritIO());
      leaveInterruptsToGdb();
      debugger.waitFor();
    } catch (IOException e) {
      throw Problem.cannot("start " + gdb, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Problem("interrupted", e);
    }
  }

  /** Starts QEMU, which waits for gdb on the Unix socket that this returns. */
  private static Path startStub(Session session, List<String> emulator, List<String> agent)
      throws IOException, InterruptedException {
    Path socket = session.folder.resolve("stub");
    List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -c 0; exec \"$@\"", "sh"));
    command.addAll(emulator);
    command.addAll(List.of("-E", "LD_BIND_NOW=1", "-g", socket.toString()));
    command.addAll(agent);
    Process qemu =
        session.start(new ProcessBuilder(command).inheritIO().redirectInput(new File("/dev/null")));
    for (long waited = 0; !Files.exists(socket); waited += STUB_POLL_MILLIS) {
      if (qemu.waitFor(STUB_POLL_MILLIS, TimeUnit.MILLISECONDS)
          || waited > STUB_PATIENCE.toMillis()) {
        throw new Problem(emulator.get(0) + " did not open its gdb stub on " + socket);
      }
    }
    return socket;
  }

  /** Ctrl-C reaches the JVM too. The compiler lets only reflection name the API that stops that. */
  private static void leaveInterruptsToGdb() {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance("INT"),
              handler.getField("SIG_IGN").get(null));
    } catch (ReflectiveOperationException e) {
      throw Problem.unexpected(e);
    }
  }

  /** The processes and files of one session, which end with it or with the JVM. */
  private static final class Session implements AutoCloseable {
    // Not in the cache: a socket's path must be short.
    private final Path folder = Files.createTempDirectory("switchcheck-gdb");
    private final List<Process> processes = new CopyOnWriteArrayList<>();

    Session() throws IOException {
      Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    Process start(ProcessBuilder builder) throws IOException {
      Process process = builder.start();
      processes.add(process);
      return process;
    }

    @Override
    public synchronized void close() {
      for (Process process : processes) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
      }
      processes.clear();
      FileUtils.deleteQuietly(folder.toFile());
    }
  }
}
