package dev.switchcheck.cli;

import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.subject.Manifest;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes subjects of the runtime in subjects/faults/runtime. */
final class SmallRuntime {
  static final Path SOURCES = FaultLibrary.SOURCES.resolve("runtime");

  private SmallRuntime() {}

  /** A line of faults.txt. */
  record Fault(String name, String check, Pattern message) {}

  static List<Fault> faults() {
    return TextFiles.read(SOURCES.resolve("faults.txt"))
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> line.split("\\s*\\|\\s*", 3))
        .map(
            columns ->
                new Fault(
                    columns[0],
                    "runtime." + columns[1],
                    Pattern.compile(columns[2], Pattern.DOTALL)))
        .toList();
  }

  /** Writes the manifest for one fault or habit, or for "none", and returns its folder. */
  static Path with(String trait, String... flags) {
    Path folder = FaultLibrary.MANIFESTS.resolve("runtime-" + trait + String.join("", flags));
    TextFiles.write(
        folder.resolve(Manifest.FILE_NAME),
        """
        name = '%s'
        sources = ['%s/scheduler.c']
        runtime-sources = ['%<s/io.c', '%<s/hooks.c']
        cflags = ['-Wall', '-Wextra', '-Werror', '-DFAULT=%1$s'%3$s]
        """
            .formatted(
                trait,
                SOURCES,
                Stream.of(flags).map(", '%s'"::formatted).collect(Collectors.joining())));
    return folder;
  }
}
