package dev.switchcheck.build;

import dev.switchcheck.host.Shell;
import dev.switchcheck.subject.Language;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.target.Compiler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The shell scripts that build one variant of a cell. Each writes into the folder {@code $out}. */
record BuildScripts(Toolchain toolchain, Variant variant, Path nativeSources) {
  static final String DRIVER = "driver.o";
  static final String COMPANION = "companion.o";
  static final String CLOCK = "libswitchcheck-clock.so";
  static final String HEAP = "libswitchcheck-heap.a";
  static final String PROGRAM = "agent";
  static final String HEADERS = "headers.d";
  static final String LIBRARIES = "libraries.txt";

  /** With DWARF 5, the addr2line of Debian 12 gives a header's lines the includer's name. */
  static final String DEBUG_INFO = "-gdwarf-4";

  private static final String WANT_ADAPTER = "sed -n 's/.* T \\(sc_[a-z_]*\\)$/-Wl,-u,\\1/p'";

  /** The name of the object file of each source that is not prebuilt. */
  static Map<Path, String> objectNames(List<Path> sources) {
    Map<Path, String> names = new LinkedHashMap<>();
    sources.stream()
        .filter(source -> Language.of(source).orElseThrow() != Language.PREBUILT)
        .forEach(source -> names.put(source, names.size() + ".o"));
    return names;
  }

  /** The harness's own program, which is the same for every subject. */
  String driver() {
    List<String> command = new ArrayList<>(toolchain.cc());
    command.addAll(List.of("-std=gnu11", "-O2", "-g", Toolchain.UNWIND_TABLES, "-fPIE"));
    command.addAll(List.of("-fno-omit-frame-pointer", "-fno-stack-protector", "-U_FORTIFY_SOURCE"));
    command.addAll(toolchain.cell().arch().flags());
    command.addAll(toolchain.cell().arch().probeFlags());
    command.addAll(harnessFlags());
    Path clock = nativeSources.resolve(Variant.CLOCK_FOLDER);
    // -Bsymbolic keeps the library's calls of its own functions away from the subject's hooks.
    String library =
        variant.hasClock()
            ? "%s -fPIC -shared -Wl,-Bsymbolic %s/*.c -o \"$out\"/%s\n"
                .formatted(Shell.join(command), Shell.quote(clock), CLOCK)
            : "";
    if (variant.hasHeap()) {
      library +=
          "%s -c %s -o \"$out\"/heap.o\n%s rc \"$out\"/%s \"$out\"/heap.o\n"
              .formatted(
                  Shell.join(command),
                  Shell.quote(nativeSources.resolve(Variant.HEAP_SOURCE)),
                  binutil("ar"),
                  HEAP);
    }
    command.addAll(List.of("-r", "-nostdlib", "-no-pie"));
    String sources =
        folders().stream()
            .filter(folder -> !folder.equals(clock))
            .map(folder -> Shell.quote(folder) + "/*.[cS]")
            .collect(Collectors.joining(" "));
    return library + Shell.join(command) + " " + sources + " -o \"$out\"/" + DRIVER + "\n";
  }

  List<String> driverProducts() {
    return Stream.concat(Stream.of(DRIVER), lastLibrary().stream()).toList();
  }

  /**
   * Linked after the subject, whose own malloc then wins, and whose hooks find it with RTLD_NEXT.
   */
  private Optional<String> lastLibrary() {
    return variant.hasHeap()
        ? Optional.of(HEAP)
        : Optional.of(CLOCK).filter(any -> variant.hasClock());
  }

  private String binutil(String name) {
    return "\"$(%s -print-prog-name=%s)\"".formatted(Shell.join(toolchain.cc()), name);
  }

  /** A file of the harness that needs the cell's optimisation level, but not the subject. */
  String companion(String name) {
    List<String> flags = new ArrayList<>(harnessFlags());
    flags.addAll(toolchain.cell().opt().subjectFlags(toolchain.cell().arch()));
    flags.add(name.endsWith(".cc") ? "-std=c++17" : "-std=gnu11");
    return compile(nativeSources.resolve(name), flags, COMPANION) + "\n";
  }

  String objects(List<Path> sources) {
    StringBuilder script = new StringBuilder(enterSubject());
    script.append(": >\"$out\"/none.d\n"); // Prebuilt and .s sources list no headers.
    objectNames(sources)
        .forEach(
            (source, name) -> {
              script.append(compile(source, subjectFlags(source), name));
              script.append(
                  source.toString().endsWith(".s")
                      ? "\n"
                      : " -MD -MT object -MF \"$out\"/" + name + ".d\n");
            });
    return script + "cat \"$out\"/*.d >\"$out\"/" + HEADERS + "; : >\"$out\"/" + LIBRARIES + "\n";
  }

  String program(Path driver, List<Path> objects, List<Path> prebuilt, boolean withCxx) {
    Cell cell = toolchain.cell();
    List<String> link = new ArrayList<>(withCxx ? toolchain.cxx() : toolchain.cc());
    link.addAll(cell.opt().flags());
    link.addAll(toolchain.ltoLinkFlags());
    link.addAll(variant.commonFlags());
    link.addAll(toolchain.loaderFlags());
    link.add("-Wl,--hash-style=gnu"); // jelf cannot read the older kind of table on s390x.
    link.addAll(List.of(DEBUG_INFO, "-pthread", "-Wl,--trace", driver.toString()));
    StringBuilder script = new StringBuilder(Shell.join(link) + " " + Shell.join(objects));
    if (!prebuilt.isEmpty()) {
      // The driver's references are weak, and those would not pull an adapter out of an archive.
      script.append(
          " $(%s %s 2>/dev/null | %s)"
              .formatted(binutil("nm"), Shell.join(prebuilt), WANT_ADAPTER));
    }
    script.append(" -Wl,-u,malloc -Wl,--start-group " + Shell.join(prebuilt) + " -Wl,--end-group ");
    // The compiler adds -lc anyway, and here its malloc would come before the agent's.
    script.append(
        Shell.join(cell.port().ldflags().stream().filter(flag -> !flag.equals("-lc")).toList()));
    lastLibrary().ifPresent(name -> script.append(" " + Shell.quote(driver.resolveSibling(name))));
    script.append(" -ldl -o \"$out\"/%s >\"$out\"/%s".formatted(PROGRAM, LIBRARIES));

    return enterSubject()
        + (cell.opt().optimisesAtLinkTime() ? keepingAssemblySymbols(script.toString()) : script)
        + "\n: >\"$out\"/"
        + HEADERS
        + "\n";
  }

  /**
   * Link-time optimisation cannot read inline assembly. It drops a function that only such code
   * calls, and GCC may part a local label from its users. So a link that fails is repeated in one
   * partition, asking for the missing symbols, until that changes nothing.
   */
  private String keepingAssemblySymbols(String link) {
    return """
        keep=
        until errors=$({ LC_ALL=C %s -Wl,--no-demangle $keep; } 2>&1); do
          more="%s $(printf '%%s\\n' "$errors" |
            sed -nE 's/.*undefined (reference to .|(hidden )?symbol: )([[:alnum:]_]+).*/-Wl,-u,\\3/p' | sort -u)"
          case $keep in *"$more"*) printf '%%s\\n' "$errors" | %s >&2; exit 1 ;; esac
          keep="$keep $more"
        done"""
        .formatted(
            link,
            toolchain.cell().compiler() == Compiler.GCC ? "-flto-partition=one" : "",
            toolchain.gnu("c++filt"));
  }

  private String enterSubject() {
    return "cd " + Shell.quote(toolchain.cell().subject().folder()) + "\n";
  }

  private String compile(Path source, List<String> flags, String name) {
    boolean cxx = Language.of(source).orElseThrow() == Language.CXX;
    List<String> command = new ArrayList<>(cxx ? toolchain.cxx() : toolchain.cc());
    command.addAll(List.of(DEBUG_INFO, Toolchain.UNWIND_TABLES));
    command.addAll(toolchain.cell().arch().flags());
    command.addAll(flags);
    command.addAll(toolchain.cell().opt().flags());
    command.addAll(List.of("-c", source.toString()));
    return Shell.join(command) + " -o \"$out\"/" + name;
  }

  private List<String> subjectFlags(Path source) {
    Manifest.Port port = toolchain.cell().port();
    List<String> flags = new ArrayList<>();
    port.includeDirs().forEach(folder -> flags.add("-I" + folder));
    flags.add("-I" + nativeSources.resolve("include"));
    flags.addAll(toolchain.cell().opt().subjectFlags(toolchain.cell().arch()));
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
