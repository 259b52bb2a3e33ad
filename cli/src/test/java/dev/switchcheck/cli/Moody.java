package dev.switchcheck.cli;

import dev.switchcheck.problem.TextFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;

/** Makes subjects of moody.c, for this machine's own architecture. */
final class Moody {
  private Moody() {}

  /** Returns the manifest, in a folder of its own under {@code parent}. */
  static Path subject(Path parent, String mood, boolean sharedStacks) throws IOException {
    Path manifest = parent.resolve(mood + " lib/switchcheck.toml");
    TextFiles.write(
        manifest.resolveSibling("moody.c"),
        IOUtils.toString(Moody.class.getResource("moody.c"), StandardCharsets.UTF_8));
    TextFiles.write(
        manifest,
        """
        name = "%s"
        sources = ["moody.c"]
        cflags = ["-DMOOD=%s", "-%sSHARED"]
        archs = ["%s"]
        """
            .formatted(mood, mood, sharedStacks ? "D" : "U", System.getProperty("os.arch")));
    return manifest;
  }

  static void append(Path file, String text) {
    TextFiles.write(file, TextFiles.read(file) + text);
  }
}
