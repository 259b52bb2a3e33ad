package dev.switchcheck.reproduce;

import dev.switchcheck.build.Builder;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.MissingTools;
import dev.switchcheck.build.Requirement;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.protocol.Supervisor;
import dev.switchcheck.switching.agent.PlanEncoder;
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
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.commons.lang3.reflect.MethodUtils;

/**
 * Opens gdb on a reproduction, on this machine's terminal, stopped just before the failing step.
 */
public record Debugger(String gdb) {
  private static final Duration STUB_TIME_LIMIT = Duration.ofMinutes(1);
  private static final int STUB_POLL_MILLIS = 20;

  /** Refuses, with the packages to install, unless this machine can build and debug the cell. */
  public static Debugger find(Cell cell, Builder local) {
    List<String> missing = new ArrayList<>(Requirement.packages(local.missing(cell, false)));
    Optional<String> gdb =
        Stream.of("gdb-multiarch", "gdb")
            .limit(local.toolchain(cell).isCross() ? 1 : 2)
            .filter(name -> local.runner().run("command -v " + name, STUB_TIME_LIMIT).succeeded())
            .findFirst();
    if (gdb.isEmpty()) {
      missing.add("gdb-multiarch");
    }
    if (!missing.isEmpty()) {
      throw new MissingTools(missing);
    }
    return new Debugger(gdb.orElseThrow());
  }

  /** Returns when gdb ends, leaving no process and no file behind. */
  public void open(Reproduction reproduction) {
    try (Session session = new Session()) {
      GdbScript script = new GdbScript(reproduction);
      long[] program =
          PlanEncoder.encode(
              script.plan(), reproduction.schedules().watched(), reproduction.cell().arch());
      Path request =
          Files.write(
              session.folder.resolve("request"),
              Supervisor.encode(program, reproduction.cell().arch().byteOrder()));
      List<String> agent = List.of(reproduction.executable().file().toString(), request.toString());
      List<String> emulator = reproduction.executable().emulator();
      Optional<Path> stub =
          emulator.isEmpty() ? Optional.empty() : Optional.of(startStub(session, emulator, agent));
      Path commands = Files.write(session.folder.resolve("commands.gdb"), script.lines(stub));
      List<String> command = new ArrayList<>(List.of(gdb, "-q", "-x", commands + "", "--args"));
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
          || waited > STUB_TIME_LIMIT.toMillis()) {
        throw new Problem(emulator.get(0) + " did not open its gdb stub on " + socket);
      }
    }
    return socket;
  }

  /** Makes the JVM ignore Ctrl-C. It uses reflection, because javac refuses sun.misc. */
  private static void leaveInterruptsToGdb() {
    try {
      Object interrupt =
          ConstructorUtils.invokeConstructor(Class.forName("sun.misc.Signal"), "INT");
      Object ignore = Class.forName("sun.misc.SignalHandler").getField("SIG_IGN").get(null);
      MethodUtils.invokeStaticMethod(interrupt.getClass(), "handle", interrupt, ignore);
    } catch (ReflectiveOperationException e) {
      throw Problem.from(e);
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
