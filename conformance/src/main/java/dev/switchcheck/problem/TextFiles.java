package dev.switchcheck.problem;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Reads users' text files, and writes files whole or not at all. */
public final class TextFiles {
  private static final long MOST_BYTES = 1 << 20;

  private TextFiles() {}

  /** The text of a UTF-8 file of up to 1 MiB, without a byte order mark. */
  public static String read(Path file) {
    try {
      if (Files.size(file) > MOST_BYTES) {
        throw new Problem(file + " is larger than the limit of 1 MiB");
      }
      return Files.readString(file).replaceFirst("^\uFEFF", "");
    } catch (IOException e) {
      throw Problem.cannot("read " + file, e);
    }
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
