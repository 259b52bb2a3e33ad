package dev.switchcheck.bundle;

import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.StringUtils;

/** Folders that are filled once and never change, so that concurrent runs can share them. */
public record Cache(Path root) {
  private static final String CHECKSUM = ".checksum";

  /** Fills a new entry. */
  @FunctionalInterface
  public interface Filler {
    void fill(Path folder) throws IOException;
  }

  /** The cache in {@code $SWITCHCHECK_CACHE}, or else in the user's cache folder. */
  public static Cache standard() {
    String home = variable("HOME", System.getProperty("user.home"));
    String caches = variable("XDG_CACHE_HOME", home + "/.cache");
    return new Cache(
        Path.of(variable("SWITCHCHECK_CACHE", caches + "/switchcheck"))
            .toAbsolutePath()
            .normalize());
  }

  private static String variable(String name, String usual) {
    return StringUtils.defaultIfEmpty(System.getenv(name), usual);
  }

  /** The entry with this relative name. If it is missing or damaged, it is filled anew. */
  public Path entry(String name, Filler filler) {
    Path entry = root.resolve(name);
    if (isIntact(entry)) {
      return entry;
    }
    try (Scratch fresh = scratch();
        Scratch discarded = scratch()) {
      filler.fill(fresh.folder());
      Files.writeString(fresh.folder().resolve(CHECKSUM), Fingerprint.ofFolder(fresh.folder()));
      Files.createDirectories(entry.getParent());
      if (Files.exists(entry) && !isIntact(entry)) {
        // If this fails, another run has just moved it, or the next move says why.
        entry.toFile().renameTo(discarded.folder().resolve("entry").toFile());
      }
      Files.move(fresh.folder(), entry, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      // Losing the race to another run is fine: its entry is the same.
      if (!isIntact(entry)) {
        throw failure(e);
      }
    }
    return entry;
  }

  /** Whether the entry exists, and holds just what it was filled with. */
  public static boolean isIntact(Path entry) {
    try {
      return TextFiles.read(entry.resolve(CHECKSUM)).equals(Fingerprint.ofFolder(entry));
    } catch (IOException | UncheckedIOException | Problem unreadable) {
      return false;
    }
  }

  public Problem failure(IOException cause) {
    return Problem.cannot("write to the cache " + root + " (SWITCHCHECK_CACHE moves it)", cause);
  }

  /** A new private folder on the cache's file system. */
  public Scratch scratch() throws IOException {
    return new Scratch(
        Files.createDirectories(root.resolve("tmp").resolve(UUID.randomUUID() + "")));
  }

  /** A folder that is deleted on close, unless it was moved away. */
  public record Scratch(Path folder) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      if (Files.exists(folder)) {
        PathUtils.deleteDirectory(folder);
      }
    }
  }
}
