package dev.switchcheck.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.switchcheck.problem.Problem;
import dev.switchcheck.subject.Language;
import dev.switchcheck.subject.Manifest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files of this machine that a build may read. */
final class Inputs {
  private static final int MOST_FILES = 20_000;
  private static final Pattern INCLUDE =
      Pattern.compile("(?m)^\\h*(?:#\\h*|\\.)(?:include|incbin)\\h*[\"<]([^\">\\n\\x00]+)[\">]");
  private static final Pattern COMPUTED_INCLUDE = Pattern.compile("(?m)^\\h*#\\h*include\\h+\\w");
  private static final Pattern PATH_FLAG =
      Pattern.compile("(?:-I|-L|-isystem|-iquote|-include|-T)?(.+)");
  static final String HEADER = ".*\\.(h|hh|hpp|ipp|inc|inl|def|S)";
  static final Pattern LIBRARY = Pattern.compile(".*\\.(a|o|so(\\.[0-9]+)*)");

  private final List<Path> folders = new ArrayList<>();
  private final Set<Path> files = new TreeSet<>();

  private final Deque<Path> unread = new ArrayDeque<>();

  private Inputs() {}

  /** The sources, the files that the flags name, and all that these include under any condition. */
  static Set<Path> of(Cell cell, List<Path> sources) {
    Manifest.Port port = cell.port();
    Inputs inputs = new Inputs();
    inputs.folders.addAll(port.includeDirs());
    inputs.unread.addAll(sources);
    try {
      for (Path source : sources.stream().filter(Language::isSharedLibrary).toList()) {
        inputs.unread.addAll(
            libraries(source.resolveSibling("."), List.of(linkFlag(source)))); // for its soname
      }
      for (Path named :
          namedBy(cell, Stream.concat(port.cflags().stream(), port.cxxflags().stream()))) {
        (Files.isDirectory(named) ? inputs.folders : inputs.unread).add(named);
      }
      for (Path named : namedBy(cell, port.ldflags().stream())) {
        inputs.unread.addAll(
            Files.isDirectory(named) ? libraries(named, port.ldflags()) : List.of(named));
      }
      while (!inputs.unread.isEmpty()) {
        inputs.follow(inputs.unread.pop());
      }
    } catch (UncheckedIOException e) {
      throw Problem.cannot(
          "search the folders of " + cell.subject().name(), Objects.requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw Problem.cannot("read the sources of " + cell.subject().name(), e);
    }
    return inputs.files;
  }

  /** Where the loader must look for the subject's shared libraries. */
  static List<Path> libraryFolders(Cell cell) {
    Stream<Path> beside =
        Stream.concat(cell.port().sources().stream(), cell.port().runtimeSources().stream())
            .filter(Language::isSharedLibrary)
            .map(file -> file.resolveSibling("."));
    Stream<Path> named =
        namedBy(cell, cell.port().ldflags().stream()).stream().filter(Files::isDirectory);
    return Stream.concat(beside, named).map(Path::normalize).distinct().toList();
  }

  private static List<Path> namedBy(Cell cell, Stream<String> flags) {
    return flags
        .map(PATH_FLAG::matcher)
        .filter(Matcher::matches)
        .map(flag -> cell.subject().folder().resolve(flag.group(1)).normalize())
        .filter(Files::exists)
        .toList();
  }

  private static List<Path> libraries(Path folder, List<String> ldflags) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.map(Path::normalize).filter(file -> ldflags.contains(linkFlag(file))).toList();
    }
  }

  /** -lfoo for libfoo.a and libfoo.so.1. */
  private static String linkFlag(Path file) {
    return file.getFileName().toString().replaceFirst("^lib(.*)\\.(a|so[.0-9]*)$|.*", "-l$1");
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
        unread.add(folder.resolve(include.group(1)).normalize());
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
          .filter(file -> file.toString().matches(HEADER))
          .filter(Files::isRegularFile)
          .forEach(files::add);
    }
  }
}
