package dev.switchcheck.subject;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Expands a path in which {@code *}, {@code ?}, {@code [..]} and {@code **} may stand. */
final class SourceGlob {
  private static final Pattern SPECIAL = Pattern.compile("[*?\\[{]");

  private SourceGlob() {}

  /** The files that match, in order. A file whose real name is the pattern wins. */
  static List<Path> expand(Path folder, String pattern) throws IOException {
    Path literal = folder.resolve(pattern).normalize();
    if (Files.isRegularFile(literal)) {
      return List.of(literal);
    }
    Matcher special = SPECIAL.matcher(pattern);
    if (!special.find()) {
      return List.of();
    }
    int fixed = pattern.lastIndexOf('/', special.start()) + 1;
    Path base = folder.resolve(pattern.substring(0, fixed)).normalize();
    if (!Files.isDirectory(base)) {
      return List.of();
    }
    String rest = pattern.substring(fixed);
    // As in shells, "**/" may also stand for no folder at all.
    PathMatcher matcher =
        base.getFileSystem().getPathMatcher("glob:" + rest.replace("**/", "{,**/}"));
    int depth = rest.contains("**") ? Integer.MAX_VALUE : Path.of(rest).getNameCount();
    try (Stream<Path> tree = Files.walk(base, depth, FileVisitOption.FOLLOW_LINKS)) {
      return tree.filter(file -> matcher.matches(base.relativize(file)))
          .filter(
              file -> Files.isRegularFile(file) && !file.getFileName().toString().startsWith("."))
          .sorted()
          .toList();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** The names beside a missing file, among which its right spelling may be. */
  static List<String> neighbours(Path folder, String pattern) {
    String prefix = pattern.substring(0, pattern.lastIndexOf('/') + 1);
    String[] names = folder.resolve(prefix).toFile().list();
    return Stream.of(names == null ? new String[0] : names)
        .filter(name -> Language.of(Path.of(name)).isPresent())
        .map(name -> prefix + name)
        .sorted()
        .toList();
  }
}
