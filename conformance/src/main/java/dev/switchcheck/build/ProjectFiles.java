package dev.switchcheck.build;

import dev.switchcheck.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that a project's own build may read, for a runner that cannot see this machine's. */
final class ProjectFiles {
  private static final int MOST_FILES = 20_000;
  private static final Pattern WAY_UP = Pattern.compile("(?<![\\w/.])\\.\\.(/[\\w.+-]+)*");

  /** A folder with one of these holds what an earlier build or run wrote. */
  private static final List<String> MARKS_OF_OUTPUT =
      List.of("CMakeCache.txt", "CACHEDIR.TAG", "results.json");

  private ProjectFiles() {}

  /** The manifest's folder, and whatever the commands name as ../PATH. */
  static Set<Path> of(Cell cell) {
    Path folder = cell.subject().folder();

    Stream<Path> named =
        cell.port().build().stream()
            .flatMap(command -> WAY_UP.matcher(command).results())
            .map(found -> folder.resolve(found.group()).normalize());
    Set<Path> files = new TreeSet<>();
    Stream.concat(Stream.of(folder), named).distinct().forEach(root -> add(root, files));
    return files;
  }

  private static void add(Path path, Set<Path> files) {
    if (Files.isRegularFile(path) && files.add(path) && files.size() > MOST_FILES) {
      throw new Problem(
          "the project has more than %d files, too many to copy to a container; use --runner local"
              .formatted(MOST_FILES));
    }
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
        && !path.endsWith(".git")
        && MARKS_OF_OUTPUT.stream().noneMatch(mark -> Files.exists(path.resolve(mark)))) {
      try (Stream<Path> entries = Files.list(path)) {
        entries.forEach(entry -> add(entry, files));
      } catch (IOException e) {
        throw Problem.cannot("list " + path, e);
      }
    }
  }
}
