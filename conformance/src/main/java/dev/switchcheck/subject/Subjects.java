package dev.switchcheck.subject;

import dev.switchcheck.bundle.Bundle;
import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the subject that a user names: a folder, a manifest or a bundled name. */
public record Subjects(Bundle bundle, ManifestReader reader) {
  /** The manifest in the current folder, or else swco. */
  public Manifest standard() {
    Path here = Path.of(Manifest.FILE_NAME);
    return reader.read(Files.exists(here) ? here : bundled("swco"));
  }

  public Manifest find(String name) {
    Path path = Path.of(name);
    if (Files.isRegularFile(path.resolve(Manifest.FILE_NAME))) {
      return reader.read(path.resolve(Manifest.FILE_NAME));
    }
    String lower = name.toLowerCase(Locale.ROOT);
    if (bundledNames().contains(lower)) {
      return reader.read(bundled(lower));
    }
    if (Files.isDirectory(path)) {
      throw new Problem(
          "no " + Manifest.FILE_NAME + " in " + path + "; `switchcheck init` writes one");
    }
    if (Files.exists(path)) {
      return reader.read(path);
    }
    throw new Problem(
        name.contains("/") || name.contains(".")
            ? "no such file or folder: " + name
            : Names.unknown("folder or bundled subject", name, bundledNames()));
  }

  /** What {@link #find} would need to be given, from any folder. */
  public String nameOf(Manifest manifest) {
    return manifest.file().startsWith(bundle.subjects())
        ? manifest.folder().getFileName().toString()
        : manifest.file().toString();
  }

  public List<String> bundledNames() {
    return Stream.of(Objects.requireNonNull(bundle.subjects().toFile().list()))
        .filter(name -> Files.exists(bundled(name)))
        .sorted()
        .toList();
  }

  private Path bundled(String name) {
    return bundle.subjects().resolve(name).resolve(Manifest.FILE_NAME);
  }
}
