package dev.switchcheck.cli;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.net.URL;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import org.apache.commons.io.FileUtils;

/** What this build of switchcheck was made from. Each part is empty if the build did not say. */
record BuildOrigin(String version, String commit, String url) {
  static BuildOrigin read() {
    String version = Main.class.getPackage().getImplementationVersion();
    if (version == null) {
      return new BuildOrigin("", "", "");
    }
    URL place = Main.class.getProtectionDomain().getCodeSource().getLocation();
    try (JarFile jar = new JarFile(FileUtils.toFile(place))) {
      Attributes said = jar.getManifest().getMainAttributes();
      return new BuildOrigin(
          version,
          Objects.toString(said.getValue("Source-Commit"), ""),
          Objects.toString(said.getValue("Source-Url"), ""));
    } catch (IOException e) {
      throw Problem.cannot("read " + place, e);
    }
  }

  /** A git ref that does not move. */
  String ref() {
    return commit.isEmpty() ? "v" + version : commit;
  }

  @Override
  public String toString() {
    return "switchcheck "
        + (version.isEmpty() ? "(unpackaged)" : version)
        + (commit.isEmpty() ? "" : " (" + commit + ")");
  }
}
