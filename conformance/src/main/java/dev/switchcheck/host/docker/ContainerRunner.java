package dev.switchcheck.host.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.bundle.Fingerprint;
import dev.switchcheck.host.Runner;
import dev.switchcheck.host.Shell;
import dev.switchcheck.problem.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.io.FileUtils;
import org.testcontainers.images.builder.Transferable;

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
    Map<String, Transferable> changed = new HashMap<>();
    Map<Path, String> versions = new HashMap<>();
    try {
      for (Path given : files) {
        Path file = given.toAbsolutePath();
        int mode = Files.isExecutable(file) ? 0755 : 0644;
        String version = new Fingerprint().addContent(file).hex() + mode;
        if (!version.equals(sent.get(file))) {
          versions.put(file, version);
          changed.put(file.toString(), Transferable.of(Files.readAllBytes(file), mode));
        }
      }
      if (!changed.isEmpty()) {
        // What is left of the input is read, so that writing it cannot fail before tar says why.
        exchange(
            "tar -C / -xmPf - --no-same-owner; status=$?; cat >/dev/null; exit $status",
            tar(changed));
        sent.putAll(versions);
      }
    } catch (IOException e) {
      throw Problem.cannot("copy files to the container", e);
    }
  }

  static byte[] tar(Map<String, Transferable> files) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes, UTF_8.name())) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
      files.forEach((name, content) -> content.transferTo(tar, name));
    }
    return bytes.toByteArray();
  }

  @Override
  public void receive(Path given) {
    Path file = given.toAbsolutePath();
    String name = Shell.quote(file);
    try {
      FileUtils.writeByteArrayToFile(file.toFile(), exchange("cat " + name, new byte[0]));
      file.toFile()
          .setExecutable(exchange("[ ! -x " + name + " ] || echo", new byte[0]).length > 0, false);
    } catch (IOException e) {
      throw Problem.cannot("copy " + file + " from the container", e);
    }
  }

  /** Runs a script on some input and returns its output. */
  private byte[] exchange(String script, byte[] input) throws IOException {
    Process process = start(List.of("sh", "-c", script));
    try (OutputStream request = process.getOutputStream()) {
      request.write(input);
    }
    byte[] output = process.getInputStream().readAllBytes();
    // The streams of a relayed process end only after it has its status.
    if (process.exitValue() != 0) {
      throw new IOException(new String(process.getErrorStream().readAllBytes(), UTF_8).strip());
    }
    return output;
  }

  @Override
  public Process start(List<String> command) {
    Relay spare = idle.poll();
    Relay relay = spare != null ? spare : Relay.open(container, idle::push);
    return relay.start(command);
  }

  @Override
  public void close() {
    container.stop();
  }
}
