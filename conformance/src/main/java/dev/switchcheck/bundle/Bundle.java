package dev.switchcheck.bundle;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The agent's sources, the bundled subjects and the Dockerfile, as files on disk. */
public record Bundle(Path root) {
  private static final String RESOURCES = "dev/switchcheck/bundle/files";

  /** Unpacks the bundle from the class path, unless the cache already holds this content. */
  public static Bundle unpack(Cache cache) {
    try {
      Path code = Path.of(Bundle.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      if (Files.isDirectory(code)) {
        return unpack(code.resolve(RESOURCES), cache);
      }
      try (FileSystem jar = FileSystems.newFileSystem(code)) {
        return unpack(jar.getPath(RESOURCES), cache);
      }
    } catch (IOException e) {
      throw Problem.cannot("read the files bundled with switchcheck", e);
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Bundle unpack(Path packed, Cache cache) throws IOException {
    List<Path> files;
    try (Stream<Path> tree = Files.walk(packed)) {
      files = tree.filter(Files::isRegularFile).sorted().toList();
    }
    Fingerprint content = new Fingerprint();
    files.forEach(file -> content.add(packed.relativize(file).toString()).addContent(file));
    Cache.Filler copy =
        folder -> {
          for (Path file : files) {
            Path target = folder.resolve(packed.relativize(file).toString());
            Files.createDirectories(target.getParent());
            Files.copy(file, target);
          }
        };
    return new Bundle(cache.entry("bundle/" + content.hex(), copy));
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
