package dev.switchcheck.bundle;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/** The agent's sources, the bundled subjects and the Dockerfile, as files on disk. */
public record Bundle(Path root) {
  private static final String RESOURCES = "dev/switchcheck/bundle/files";

  /** Unpacks the bundle from the class path, unless the cache already holds this content. */
  public static Bundle unpack(Cache cache) {
    URI code =
        URI.create(Bundle.class.getProtectionDomain().getCodeSource().getLocation().toString());
    Path path = Path.of(code);
    try (FileSystem jar = Files.isDirectory(path) ? null : FileSystems.newFileSystem(path)) {
      Path packed = jar == null ? path.resolve(RESOURCES) : jar.getPath("/" + RESOURCES);
      Cache.Filler copy = folder -> PathUtils.copyDirectory(packed, folder);
      return new Bundle(cache.entry("bundle/" + Fingerprint.ofFolder(packed), copy));
    } catch (IOException e) {
      throw Problem.cannot("read the files bundled with switchcheck", e);
    }
  }

  public Path nativeSources() {
    return root.resolve("conformance/src/main/native");
  }

  public Path subjects() {
    return root.resolve("subjects");
  }

  public Path dockerfile() {
    return root.resolve("docker/Dockerfile");
  }
}
