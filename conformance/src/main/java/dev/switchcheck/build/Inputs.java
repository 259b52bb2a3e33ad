package dev.switchcheck.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.problem.Problem;
import dev.switchcheck.subject.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files of this machine that a build may read. */
final class Inputs {
  private static final int MOST_FILES = 20_000;
  private static final Pattern INCLUDE =
      Pattern.compile("(?m)^\\s*(?:#\\s*|\\.)(?:include|incbin)\\s*[\"<]([^\">\\n\\x00]+)[\">]");
  private static final Pattern COMPUTED_INCLUDE = Pattern.compile("(?m)^\\s*#\\s*include\\s+\\w");
  private static final Pattern PATH_FLAG =
      Pattern.compile("(?:-I|-L|-isystem|-iquote|-include|-T)?(.+)");
  static final Pattern LIBRARY = Pattern.compile(".*\\.(a|o|so(\\.[0-9]+)*)");

  private final List<Path> folders = new ArrayList<>();
  private final Set<Path> files = new TreeSet<>();

  private Inputs() {}

  /** The sources, the files that the flags name, and all that these include under any condition. */
  static Set<Path> of(Cell cell) {
    Manifest.Port port = cell.port();
    Inputs inputs = new Inputs();
    inputs.folders.addAll(port.includeDirs());
    List<Path> roots = new ArrayList<>(port.sources());
    try {
      for (Path named : namedBy(cell, port.cflags(), port.cxxflags())) {
        (Files.isDirectory(named) ? inputs.folders : roots).add(named);
      }
      for (Path named : namedBy(cell, port.ldflags(), List.of())) {
        roots.addAll(Files.isDirectory(named) ? libraries(named, port.ldflags()) : List.of(named));
      }
      for (Path root : roots) {
        inputs.follow(root);
      }
    } catch (IOException e) {
      throw Problem.cannot("read the sources of " + cell.subject().name(), e);
    }
    return inputs.files;
  }

  private static List<Path> namedBy(Cell cell, List<String> flags, List<String> moreFlags) {
    return Stream.concat(flags.stream(), moreFlags.stream())
        .map(PATH_FLAG::matcher)
        .filter(Matcher::matches)
        .map(flag -> cell.subject().folder().resolve(flag.group(1)).normalize())
        .filter(Files::exists)
        .toList();
  }

  private static List<Path> libraries(Path folder, List<String> ldflags) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(file -> LIBRARY.matcher(file.toString()).matches() && Files.isRegularFile(file))
          .filter(
              file ->
                  ldflags.contains(
                      file.getFileName().toString().replaceFirst("^lib(.*?)\\.(a|so).*", "-l$1")))
          .toList();
    }
  }

  private void follow(Path file) throws IOException {
    if (!Files.isRegularFile(file)
        || !files.add(file)
        || LIBRARY.matcher(file.toString()).matches()) {
      return;
    }
    if (files.size() > MOST_FILES) {
      throw new Problem("the sources include more than " + MOST_FILES + " files");
    }
    String text = new String(Files.readAllBytes(file), UTF_8);
    List<Path> searched = new ArrayList<>(folders);
    searched.add(file.getParent());
    for (Matcher include = INCLUDE.matcher(text); include.find(); ) {
      for (Path folder : searched) {
        follow(folder.resolve(include.group(1)).normalize());
      }
    }
    if (COMPUTED_INCLUDE.matcher(text).find()) {
      for (Path folder : searched) {
        addHeaders(folder);
      }
    }
  }

  /** Only the compiler knows what a macro names, so every header within reach counts. */
  private void addHeaders(Path folder) throws IOException {
    try (Stream<Path> tree = Files.walk(folder)) {
      tree.limit(MOST_FILES)
          .filter(
              file ->
                  file.toString().matches(".*\\.(h|hh|hpp|ipp|inc|inl|def|S)")
                      && Files.isRegularFile(file))
          .forEach(files::add);
    }
  }
}
