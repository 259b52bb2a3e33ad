package dev.switchcheck.build;

import dev.switchcheck.runner.Shell;
import dev.switchcheck.subject.Language;
import dev.switchcheck.subject.Manifest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The shell scripts that build one variant of a cell. Each writes into the folder {@code $out}. */
record BuildScripts(Toolchain toolchain, Variant variant, Path nativeSources) {
  static final String DRIVER = "driver.o";
  static final String CLOCK = "libswitchcheck-clock.so";
  static final String PROGRAM = "agent";
  static final String HEADERS = "headers.d";
  static final String LIBRARIES = "libraries.txt";

  /** With DWARF 5, the addr2line of Debian 12 gives a header's lines the includer's name. */
  private static final String DEBUG_INFO = "-gdwarf-4";

  private static final String WANT_ADAPTER = "sed -n 's/.* T \\(sc_[a-z_]*\\)$/-Wl,-u,\\1/p'";

  static String objectName(int source) {
    return source + ".o";
  }

  /** The harness's own program, which is the same for every subject. */
  String driver() {
    List<String> command = new ArrayList<>(toolchain.cc());
    command.addAll(
        List.of(
            "-std=gnu11",
            "-O2",
            "-g",
            Toolchain.UNWIND_TABLES,
            "-fPIE",
            "-fno-omit-frame-pointer",
            "-fno-stack-protector",
            "-U_FORTIFY_SOURCE"));
    command.addAll(harnessFlags());
    Path clock = nativeSources.resolve(Variant.CLOCK_FOLDER);
    String library =
        variant.hasClock()
            ? "%s -fPIC -shared %s/*.c -o \"$out\"/%s\n"
                .formatted(Shell.join(command), Shell.quote(clock), CLOCK)
            : "";
    command.addAll(List.of("-r", "-nostdlib", "-no-pie"));
    String sources =
        folders().stream()
            .filter(folder -> !folder.equals(clock))
            .map(folder -> Shell.quote(folder) + "/*.[cS]")
            .collect(Collectors.joining(" "));
    return library + Shell.join(command) + " " + sources + " -o \"$out\"/" + DRIVER + "\n";
  }

  List<String> driverProducts() {
    return variant.hasClock() ? List.of(DRIVER, CLOCK) : List.of(DRIVER);
  }

  String program(Path driver) {
    Cell cell = toolchain.cell();
    Manifest.Port port = cell.port();
    StringBuilder script = new StringBuilder("cd " + Shell.quote(cell.subject().folder()) + "\n");
    List<String> objects = new ArrayList<>();
    List<String> archives = new ArrayList<>();
    for (int i = 0; i < port.sources().size(); i++) {
      Path source = port.sources().get(i);
      if (Language.of(source).orElseThrow() == Language.PREBUILT) {
        archives.add(source.toString());
      } else {
        objects.add(compile(script, source, subjectFlags(source), objectName(i)));
      }
    }
    for (String companion : variant.companions()) {
      List<String> flags = new ArrayList<>(harnessFlags());
      flags.add(companion.endsWith(".cc") ? "-std=c++17" : "-std=gnu11");
      objects.add(
          compile(
              script,
              nativeSources.resolve(companion),
              flags,
              "companion" + objects.size() + ".o"));
    }
    List<String> link =
        new ArrayList<>(port.hasCxx() || variant.needsCxx() ? toolchain.cxx() : toolchain.cc());
    link.addAll(cell.opt().flags());
    link.addAll(toolchain.ltoLinkFlags());
    link.addAll(variant.commonFlags());
    link.addAll(List.of(DEBUG_INFO, "-pthread", "-Wl,--trace", driver.toString()));
    script.append(Shell.join(link) + " " + String.join(" ", objects));
    if (!archives.isEmpty()) {
      // The driver's references are weak, and those would not pull an adapter out of an archive.
      String nm = "\"$(" + Shell.join(toolchain.cc()) + " -print-prog-name=nm)\" ";
      script.append(" $(" + nm + Shell.join(archives) + " 2>/dev/null | " + WANT_ADAPTER + ")");
    }
    script.append(" -Wl,--start-group " + Shell.join(archives) + " -Wl,--end-group ");
    script.append(Shell.join(port.ldflags()));
    if (variant.hasClock()) {
      // Last, so that a subject's hooks come first and find it with dlsym(RTLD_NEXT).
      script.append(" " + Shell.quote(driver.resolveSibling(CLOCK)));
    }
    script.append(" -o \"$out\"/" + PROGRAM + " >\"$out\"/" + LIBRARIES + "\n");
    return script + "cat \"$out\"/*.o.d >\"$out\"/" + HEADERS + "\n";
  }

  private String compile(StringBuilder script, Path source, List<String> flags, String name) {
    boolean cxx = Language.of(source).orElseThrow() == Language.CXX;
    List<String> command = new ArrayList<>(cxx ? toolchain.cxx() : toolchain.cc());
    command.addAll(List.of(DEBUG_INFO, Toolchain.UNWIND_TABLES));
    command.addAll(flags);
    command.addAll(toolchain.cell().opt().flags());
    command.addAll(List.of("-c", source.toString()));
    String object = "\"$out\"/" + name;
    String dependencies =
        source.toString().endsWith(".s") ? "" : " -MD -MT object -MF " + object + ".d";
    script.append(Shell.join(command) + dependencies + " -o " + object + "\n");
    return object;
  }

  private List<String> subjectFlags(Path source) {
    Manifest.Port port = toolchain.cell().port();
    List<String> flags = new ArrayList<>();
    port.includeDirs().forEach(folder -> flags.add("-I" + folder));
    flags.add("-I" + nativeSources.resolve("include"));
    flags.addAll(port.cflags());
    if (Language.of(source).orElseThrow() == Language.CXX) {
      flags.addAll(port.cxxflags());
    }
    flags.addAll(variant.subjectFlags());
    flags.addAll(variant.commonFlags());
    return flags;
  }

  private List<String> harnessFlags() {
    List<String> flags = new ArrayList<>(List.of("-D_GNU_SOURCE"));
    Stream.concat(Stream.of(nativeSources.resolve("include"), archFolder()), folders().stream())
        .distinct()
        .forEach(folder -> flags.add("-I" + folder));
    flags.addAll(variant.commonFlags());
    return flags;
  }

  private List<Path> folders() {
    return variant.folders().stream()
        .map(name -> name.equals(Variant.ARCH_FOLDER) ? archFolder() : nativeSources.resolve(name))
        .toList();
  }

  private Path archFolder() {
    return nativeSources.resolve(Variant.ARCH_FOLDER).resolve(toolchain.cell().arch().name());
  }
}
