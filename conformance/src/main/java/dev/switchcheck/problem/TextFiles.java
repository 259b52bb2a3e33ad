package dev.switchcheck.problem;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.UUID;

/** Reads users' text files, and writes files whole or not at all. */
public final class TextFiles {
  private TextFiles() {}

  /** The text of a UTF-8 file of up to 1 MiB, without a byte order mark. */
  public static String read(Path file) {
    try {
      return UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes(file, 1)))
          .toString()
          .replaceFirst("^\uFEFF", "");
    } catch (IOException e) {
      throw Problem.cannot("read " + file, e);
    }
  }

  /** Refuses a pipe or a device, which may never end, and a file that is too large. */
  public static byte[] bytes(Path file, int mostMebibytes) throws IOException {
    BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
    if (!found.isRegularFile()) {
      throw new Problem(file + " is a folder, a pipe or a device, not a file");
    }
    if (found.size() > mostMebibytes << 20) {
      throw new Problem(file + " is larger than the limit of " + mostMebibytes + " MiB");
    }
    return Files.readAllBytes(file);
  }

  /** Replaces the file in one step, so that an interrupted run leaves no half of it. */
  public static void write(Path file, String text) {
    Path partial = file.resolveSibling("." + UUID.randomUUID() + ".partial");
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      partial.toFile().deleteOnExit();
      Files.write(partial, text.getBytes(UTF_8));
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw Problem.cannot("write " + file, e);
    }
  }
}
