package dev.switchcheck.reproduce;

import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Executable;
import dev.switchcheck.build.ProjectScript;
import dev.switchcheck.build.Toolchain;
import dev.switchcheck.build.Variant;
import dev.switchcheck.host.Shell;
import dev.switchcheck.subject.Language;
import dev.switchcheck.subject.Manifest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The shell commands at the top of an emitted file, which build it with its subject and run it.
 *
 * @param cell as the manifest has it, before any build of the project's own
 */
record BuildCommands(Cell cell, Variant variant, Executable executable) {
  private static final String OUT = "\"$out\"";

  List<Path> sources() {
    return variant.sourceGroups(cell.port()).stream().flatMap(List::stream).toList();
  }

  boolean hasCxx() {
    return Language.CXX.isAmong(sources());
  }

  private Toolchain toolchain() {
    return new Toolchain(cell, executable.toolchain().machine());
  }

  /**
   * They exit as the program does, or with 2 if it does not build. Every path of the subject is
   * relative to {@code file}.
   */
  String script(Path file, Program program, AdapterSources adapter) {
    List<String> lines = new ArrayList<>();
    Path subject = cell.subject().folder();
    lines.add(
        "set -e; ulimit -c 0; this=$(realpath -- \"$0\"); cd \"$(dirname \"$this\")\"/%s; out=$(mktemp -d); trap 'rm -r \"$out\"; exit $status' EXIT; status=2"
            .formatted(
                Shell.quote(
                    file.resolveSibling(".").normalize().relativize(subject).resolve("."))));
    lines.add(
        "sed -n '/^%s/,/^$/p' \"$this\" >%s/switchcheck.h"
            .formatted(AdapterSources.INTERFACE_START.replace("/*", ".."), OUT));
    if (!cell.port().build().isEmpty()) {
      lines.addAll(new ProjectScript(toolchain(), variant).setUp());
      lines.add(
          cell.port().build().stream()
              .map(command -> "sh -ec " + Shell.quote(command) + " >&2")
              .collect(Collectors.joining("; ")));
    }
    List<String> objects = new ArrayList<>();
    List<String> own = new ArrayList<>(List.of("-w", "-g", Toolchain.UNWIND_TABLES));
    own.addAll(cell.arch().flags());
    own.addAll(program.flags());
    own.addAll(variant.commonFlags());
    lines.add(
        compile(
            words(toolchain().cc())
                + " "
                + words(own)
                + " -std=gnu11 -D_GNU_SOURCE -fno-builtin -c -x c \"$this\"",
            objects));
    if (!program.cxx().isEmpty()) {
      lines.add(
          compile(
              words(toolchain().cxx()) + " " + words(own) + " -std=c++17 -c -x c++ \"$this\"",
              objects));
    }
    int number = 0;
    for (Path source : adapter.texts().keySet()) {
      boolean cxx = Language.of(source).orElseThrow() == Language.CXX;
      lines.add(
          compile(
              "%s -iquote %s -DADAPTER=%d -c -x %s \"$this\""
                  .formatted(
                      compiler(cxx), near(source.resolveSibling(".")), ++number, cxx ? "c++" : "c"),
              objects));
    }
    link(adapter, hasCxx() || !program.cxx().isEmpty(), objects, lines);
    lines.add(
        (words(executable.emulator()) + " " + OUT + "/fault && status=0 || status=$?; exit")
            .strip());
    return String.join("\n", lines);
  }

  private void link(AdapterSources adapter, boolean cxx, List<String> objects, List<String> lines) {
    List<String> compiled = new ArrayList<>();
    List<String> prebuilt = new ArrayList<>();
    for (Path source : sources()) {
      Language language = Language.of(source).orElseThrow();
      if (adapter.texts().containsKey(source)) {
        continue;
      }
      if (language == Language.PREBUILT) {
        prebuilt.add(near(source));
      } else if (cxx && language != Language.CXX) {
        lines.add(compile(compiler(false) + " -c " + near(source), objects));
      } else {
        compiled.add(near(source));
      }
    }
    List<String> link = new ArrayList<>(List.of(compiler(cxx)));
    link.addAll(objects);
    link.addAll(compiled);
    if (!prebuilt.isEmpty()) {
      link.add("-Wl,--start-group " + String.join(" ", prebuilt) + " -Wl,--end-group");
    }
    toolchain()
        .loaderFlags()
        .forEach(flag -> link.add(flag.startsWith("-") ? flag : near(Path.of(flag))));
    if (!cell.port().build().isEmpty()) {
      link.add("-Wl,-rpath,\"$SC_BUILD_DIR\"");
    }
    link.add(words(toolchain().ltoLinkFlags()));
    link.add(words(cell.port().ldflags()));
    // Lazy binding would use kilobytes of a coroutine's stack.
    link.add("-pthread -ldl -lrt -Wl,-z,now -o " + OUT + "/fault");
    link.removeIf(String::isEmpty);
    lines.add(String.join(" ", link));
  }

  private static String compile(String command, List<String> objects) {
    objects.add(OUT + "/" + objects.size() + ".o");
    return command + " -o " + objects.get(objects.size() - 1);
  }

  private String compiler(boolean cxx) {
    Manifest.Port port = cell.port();
    List<String> flags = new ArrayList<>(List.of("-w", "-g", Toolchain.UNWIND_TABLES));
    flags.addAll(cell.arch().flags());
    flags.addAll(cell.opt().subjectFlags(cell.arch()));
    flags.addAll(port.cflags());
    flags.addAll(cxx ? port.cxxflags() : List.of());
    flags.addAll(variant.subjectFlags());
    flags.addAll(variant.commonFlags());
    flags.addAll(cell.opt().flags());
    List<String> line = new ArrayList<>(List.of(words(cxx ? toolchain().cxx() : toolchain().cc())));
    port.includeDirs().forEach(folder -> line.add("-I" + near(folder)));
    line.addAll(List.of("-I" + OUT, words(flags)));
    return String.join(" ", line);
  }

  /** Shell.quote puts a word with braces in single quotes. */
  private static String words(List<String> words) {
    return Shell.join(words)
        .replace(Manifest.BUILD_FOLDER, "'\"$SC_BUILD_DIR\"'")
        .replace("''\"$SC", "\"$SC");
  }

  /** A quoted path, relative to the subject's folder unless it is the system's or the build's. */
  private String near(Path path) {
    if (path.startsWith(Manifest.BUILD_FOLDER)) {
      return words(List.of(path.toString()));
    }
    Path relative = cell.subject().folder().relativize(path.normalize());
    return Shell.path(path.startsWith("/usr") && relative.startsWith("..") ? path : relative);
  }
}
