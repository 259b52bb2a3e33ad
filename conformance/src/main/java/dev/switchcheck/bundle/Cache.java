package dev.switchcheck.bundle;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;

/** Folders that are filled once and never change, so that concurrent runs can share them. */
public record Cache(Path root) {
  /** Fills a new entry. */
  @FunctionalInterface
  public interface Filler {
    void fill(Path folder) throws IOException;
  }

  /** The cache in {@code $SWITCHCHECK_CACHE}, or else in the user's cache folder. */
  public static Cache standard() {
    Map<String, String> environment = System.getenv();
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    String caches = environment.getOrDefault("XDG_CACHE_HOME", home + "/.cache");
    String root = environment.getOrDefault("SWITCHCHECK_CACHE", caches + "/switchcheck");
    return new Cache(Path.of(root).toAbsolutePath().normalize());
  }

  /** The entry with this relative name, filled aside and renamed into place if it is missing. */
  public Path entry(String name, Filler filler) {
    Path entry = root.resolve(name);
    if (Files.isDirectory(entry)) {
      return entry;
    }
    try (Scratch scratch = scratch()) {
      Files.createDirectories(entry.getParent());
      filler.fill(scratch.folder());
      Files.move(scratch.folder(), entry, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      // Losing the race to another run is fine: its entry is the same.
      if (!Files.isDirectory(entry)) {
        throw Problem.cannot("write to the cache " + root + " (SWITCHCHECK_CACHE moves it)", e);
      }
    }
    return entry;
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
