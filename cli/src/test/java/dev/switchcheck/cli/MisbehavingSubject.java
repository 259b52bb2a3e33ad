package dev.switchcheck.cli;

import dev.switchcheck.problem.TextFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;

/** Makes subjects of misbehaving.c, for this machine's own architecture. */
final class MisbehavingSubject {
  private MisbehavingSubject() {}

  /** Returns the manifest, in a folder of its own under {@code parent}. */
  static Path subject(Path parent, String behaviour, boolean sharedStacks) throws IOException {
    Path manifest = parent.resolve(behaviour + " lib/switchcheck.toml");
    TextFiles.write(
        manifest.resolveSibling("misbehaving.c"),
        IOUtils.toString(
            MisbehavingSubject.class.getResource("misbehaving.c"), StandardCharsets.UTF_8));
    TextFiles.write(
        manifest,
        """
        name = "%s"
        sources = ["misbehaving.c"]
        cflags = ["-DBEHAVIOUR=%s", "-%sSHARED"]
        archs = ["%s"]
        """
            .formatted(
                behaviour, behaviour, sharedStacks ? "D" : "U", System.getProperty("os.arch")));
    return manifest;
  }

  static void append(Path file, String text) {
    TextFiles.write(file, TextFiles.read(file) + text);
  }
}
