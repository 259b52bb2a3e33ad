package dev.switchcheck.subject;

import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;

/**
 * Reads the entries of a manifest that name files and folders.
 *
 * @param hasBuild whether the manifest has build commands for this architecture
 */
record PathEntries(Section top, boolean hasBuild) {
  List<Path> sources(Section section, Section.Entry entry) {
    String quoted = "\"" + entry.text() + "\"";
    if (isBuilt(section, entry)) {
      Path product = Path.of(entry.text()).normalize();
      if (Language.of(product).isEmpty() || entry.text().matches(".*[*?].*")) {
        throw section.refuse(
            entry.line(), quoted + " must name one file that ends in " + Language.allEndings());
      }
      return List.of(product);
    }
    // A run on one architecture does not need the archive of another.
    Path literal = folder(section).resolve(entry.text()).normalize();
    if (!section.equals(top)
        && Language.of(literal).equals(Optional.of(Language.PREBUILT))
        && !entry.text().matches(".*[*?\\[{].*")) {
      return List.of(literal);
    }
    List<Path> files;
    try {
      files = SourceGlob.expand(folder(section), entry.text());
    } catch (PatternSyntaxException e) {
      throw section.refuse(entry.line(), quoted + " is not a valid glob: " + e.getDescription());
    } catch (IOException e) {
      throw section.refuse(entry.line(), Problem.cannot("search for " + quoted, e).toString());
    }
    if (files.isEmpty()) {
      String hint =
          Names.nearest(entry.text(), SourceGlob.neighbours(folder(section), entry.text()));
      throw section.refuse(
          entry.line(), quoted + " matches no file from " + folder(section) + hint);
    }
    List<Path> sources = files.stream().filter(file -> Language.of(file).isPresent()).toList();
    if (sources.isEmpty()) {
      throw section.refuse(
          entry.line(), quoted + " matches no source; one ends in " + Language.allEndings());
    }
    return sources;
  }

  Path includeDir(Section section, Section.Entry entry) {
    if (isBuilt(section, entry)) {
      return Path.of(entry.text()).normalize();
    }
    Path folder = folder(section).resolve(entry.text()).normalize();
    if (!Files.isDirectory(folder)) {
      throw section.refuse(entry.line(), "\"" + entry.text() + "\" is not a folder: " + folder);
    }
    return folder;
  }

  private static Path folder(Section section) {
    return section.file().toAbsolutePath().resolveSibling(".").normalize();
  }

  private boolean isBuilt(Section section, Section.Entry entry) {
    boolean built = Path.of(entry.text()).startsWith(Manifest.BUILD_FOLDER);
    if (built && !hasBuild) {
      throw section.refuse(entry.line(), Manifest.BUILD_FOLDER + " needs the key \"build\"");
    }
    return built;
  }
}
