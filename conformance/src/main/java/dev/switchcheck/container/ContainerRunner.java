package dev.switchcheck.container;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.bundle.Fingerprint;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.runner.Runner;
import dev.switchcheck.runner.Shell;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Runs processes in a container, on a pool of relays that grows to the number running at once. */
final class ContainerRunner implements Runner {
  private final Container container;
  private final String machine;
  private final Deque<Relay> idle = new ConcurrentLinkedDeque<>();

  /** Sending a file again would replace it under a compiler that is reading it. */
  private final Map<Path, String> sent = new HashMap<>();

  ContainerRunner(Container container, String machine) {
    this.container = container;
    this.machine = machine;
  }

  @Override
  public String name() {
    return "container";
  }

  @Override
  public String machine() {
    return machine;
  }

  @Override
  public synchronized void send(Collection<Path> files) {
    Map<Path, String> changed = new HashMap<>();
    ByteArrayOutputStream tar = new ByteArrayOutputStream();
    try (Archive archive = new Archive(tar)) {
      for (Path given : files) {
        Path file = given.toAbsolutePath();
        byte[] content = read(file);
        boolean executable = Files.isExecutable(file);
        String version = new Fingerprint().add(content).hex() + executable;
        if (!version.equals(sent.get(file)) && changed.put(file, version) == null) {
          archive.add(file.toString(), content, executable);
        }
      }
    } catch (IOException e) {
      throw Problem.cannot("pack files for the container", e);
    }
    if (!changed.isEmpty()) {
      // What is left of the input is read, so that writing it cannot fail before tar says why.
      String unpack = "tar -xmPf - --no-same-owner; status=$?; cat >/dev/null; exit $status";
      exchange("copy files to the container", unpack, tar.toByteArray());
      sent.putAll(changed);
    }
  }

  private static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw Problem.cannot("read " + file, e);
    }
  }

  @Override
  public void receive(Path given) {
    Path file = given.toAbsolutePath();
    String name = Shell.quote(file);
    String script = "cat " + name + " && if [ -x " + name + " ]; then printf x; else printf -; fi";
    byte[] reply = exchange("copy " + file + " from the container", script, new byte[0]);
    try {
      Files.createDirectories(Objects.requireNonNull(file.getParent()));
      try (OutputStream copy = Files.newOutputStream(file)) {
        copy.write(reply, 0, reply.length - 1);
      }
      file.toFile().setExecutable(reply[reply.length - 1] == 'x', false);
    } catch (IOException e) {
      throw Problem.cannot("write " + file, e);
    }
  }

  /** Runs a script on some input and returns its output. */
  private byte[] exchange(String action, String script, byte[] input) {
    Process process = start(List.of("sh", "-c", script));
    return Failures.attempt(
        action,
        () -> {
          try (OutputStream request = process.getOutputStream()) {
            request.write(input);
          }
          try (InputStream reply = process.getInputStream();
              InputStream errors = process.getErrorStream()) {
            byte[] output = reply.readAllBytes();
            if (process.waitFor() != 0) {
              String reason = new String(errors.readAllBytes(), UTF_8).strip();
              throw new Problem("cannot " + action + ": " + reason);
            }
            return output;
          }
        });
  }

  @Override
  public Process start(List<String> command) {
    Relay spare = idle.poll();
    Relay relay = spare != null ? spare : container.openRelay(idle::push);
    return relay.start(command);
  }

  @Override
  public void close() {
    container.close();
  }
}
