package dev.switchcheck.reproduce;

import dev.switchcheck.build.Toolchain;
import dev.switchcheck.runner.Shell;
import dev.switchcheck.subject.Language;
import dev.switchcheck.subject.Manifest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The shell commands that build an emitted program with its subject, and run it. */
record Commands(Scene scene, Set<Part> parts) {
  private static final String OUT = "\"$out\"";
  private static final String NEXT_LINE = " \\\n    ";

  /** The commands to give in the folder of {@code file}. They exit as the program does. */
  String script(Path file) {
    Toolchain toolchain = scene.executable().toolchain();
    Manifest.Port port = scene.cell().port();
    String program = Shell.quote("./" + file.getFileName());
    List<String> lines = new ArrayList<>();
    lines.add("set -e; out=$(mktemp -d); trap 'rm -r \"$out\"' EXIT");
    lines.add(
        "sed -n '/^#ifndef SWITCHCHECK_H/,/^#endif .. SWITCHCHECK_H/p' %s >%s/switchcheck.h"
            .formatted(program, OUT));
    lines.add(
        "%s -std=gnu11 -g %s -c %s -o %s/program.o"
            .formatted(Shell.join(toolchain.cc()), Shell.join(programFlags()), program, OUT));
    List<String> linked = new ArrayList<>(List.of(OUT + "/program.o"));
    if (parts.contains(Part.EXCEPTIONS)) {
      lines.add(
          "%s -std=c++17 -g -O1 -x c++ -c %s -o %s/cxx.o"
              .formatted(Shell.join(toolchain.cxx()), program, OUT));
      linked.add(OUT + "/cxx.o");
    }
    boolean linksCxx = port.hasCxx() || parts.contains(Part.EXCEPTIONS);
    lines.add("cd " + Shell.quote(subjectFolderFrom(file)));
    List<String> prebuilt = new ArrayList<>();
    for (Path source : port.sources()) {
      Language language = Language.of(source).orElseThrow();
      if (language == Language.PREBUILT) {
        prebuilt.add(near(source));
      } else if (linksCxx && language != Language.CXX) {
        String object = OUT + "/" + linked.size() + ".o";
        lines.add(compiler(false) + " -c " + Shell.quote(near(source)) + " -o " + object);
        linked.add(object);
      } else {
        linked.add(Shell.quote(near(source)));
      }
    }
    if (!prebuilt.isEmpty()) {
      linked.add("-Wl,--start-group " + Shell.join(prebuilt) + " -Wl,--end-group");
    }
    toolchain.ltoLinkFlags().forEach(flag -> linked.add(Shell.quote(flag)));
    if (parts.contains(Part.TRAPS)) {
      linked.add("-shared-libgcc"); // Its cache flush must lie outside the code that gets traps.
    }
    // Lazy binding would use kilobytes of a coroutine's stack.
    linked.add((Shell.join(port.ldflags()) + " -pthread -Wl,-z,now -o " + OUT + "/fault").strip());
    lines.add(compiler(linksCxx) + NEXT_LINE + String.join(NEXT_LINE, linked));
    lines.add((Shell.join(scene.executable().emulator()) + " " + OUT + "/fault").strip());
    return "(\n" + String.join("\n", lines).indent(2) + ")";
  }

  /** Only ordinary C around a switch is meant to be optimised together with the library. */
  private List<String> programFlags() {
    return parts.contains(Part.LOCALS)
        ? scene.cell().opt().flags()
        : List.of("-O1", "-fno-omit-frame-pointer", Toolchain.UNWIND_TABLES);
  }

  private String compiler(boolean cxx) {
    Toolchain toolchain = scene.executable().toolchain();
    Manifest.Port port = scene.cell().port();
    List<String> words = new ArrayList<>(cxx ? toolchain.cxx() : toolchain.cc());
    words.addAll(List.of("-g", Toolchain.UNWIND_TABLES));
    port.includeDirs().forEach(folder -> words.add("-I" + near(folder)));
    words.addAll(port.cflags());
    words.addAll(cxx ? port.cxxflags() : List.of());
    words.addAll(scene.trials().variant().subjectFlags());
    words.addAll(scene.trials().variant().commonFlags());
    words.addAll(scene.cell().opt().flags());
    return Shell.join(words) + " -I" + OUT;
  }

  /** Relative if the file is in the subject's folder or above it, so that both can move. */
  private String subjectFolderFrom(Path file) {
    Path here = file.resolveSibling(".").normalize();
    Path subject = scene.cell().subject().folder();
    return subject.startsWith(here) ? "./" + here.relativize(subject) : subject.toString();
  }

  /** A path as seen from the subject's folder. */
  private String near(Path path) {
    Path folder = scene.cell().subject().folder();
    if (path.getNameCount() == 0 || !path.startsWith(folder.resolve("/" + folder.getName(0)))) {
      return path.toString();
    }
    String relative = folder.relativize(path).toString();
    return relative.isEmpty() || relative.startsWith("-") ? "./" + relative : relative;
  }
}
