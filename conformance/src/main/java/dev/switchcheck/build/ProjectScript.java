package dev.switchcheck.build;

import dev.switchcheck.host.Shell;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.target.Compiler;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The script that runs a manifest's {@code build} commands, with a cell's tools in its environment.
 */
public record ProjectScript(Toolchain toolchain, Variant variant) {
  /** Under {@code $out}. */
  static final String FOLDER = "build";

  String text() {
    Cell cell = toolchain.cell();
    List<String> lines = new ArrayList<>(setUp());
    lines.add("cd " + Shell.quote(cell.subject().folder()));
    cell.port()
        .build()
        .forEach(
            command ->
                lines.add("printf '$ %%s\\n' %1$s; sh -ec %1$s".formatted(Shell.quote(command))));
    return String.join("\n", lines) + "\n";
  }

  /**
   * The lines that make the build's folder and environment. They are few, because --emit-c shows
   * them.
   */
  public List<String> setUp() {
    Cell cell = toolchain.cell();
    Manifest.Port port = cell.port();
    List<String> lines = new ArrayList<>();
    lines.add(
        "export SC_BUILD_DIR=\"$out\"/%s CC=\"$out\"/cc CXX=\"$out\"/c++ CMAKE_TOOLCHAIN_FILE=\"$out\"/toolchain.cmake AR=%s RANLIB=%s"
            .formatted(FOLDER, archiver("ar"), archiver("ranlib")));
    lines.add(writing("CC", wrapper(toolchain.cc())));
    lines.add(writing("CXX", wrapper(toolchain.cxx())));
    lines.add(
        writing(
            "CMAKE_TOOLCHAIN_FILE",
            List.of(
                "set(CMAKE_SYSTEM_NAME Linux)",
                "set(CMAKE_SYSTEM_PROCESSOR " + cell.arch().kernelName() + ")",
                "set(CMAKE_AR \"$ENV{AR}\" CACHE FILEPATH \"\")",
                "set(CMAKE_RANLIB \"$ENV{RANLIB}\" CACHE FILEPATH \"\")")));
    String rustTarget = cell.arch().rustTarget();
    lines.add(
        "mkdir \"$SC_BUILD_DIR\"; chmod +x \"$CC\" \"$CXX\"; export CARGO_TARGET_DIR=\"$SC_BUILD_DIR\" CARGO_TARGET_%s_LINKER=\"$CC\""
            .formatted(rustTarget.toUpperCase(Locale.ROOT).replace('-', '_')));
    String level = cell.opt().level().substring(1, 2);
    Map<String, String> values = new TreeMap<>();
    values.put("SC_ARCH", cell.arch().name());
    values.put("CFLAGS", flags(port.cflags()));
    values.put(
        "CXXFLAGS",
        flags(Stream.concat(port.cflags().stream(), port.cxxflags().stream()).toList()));
    values.put("LDFLAGS", String.join(" ", toolchain.ltoLinkFlags()));
    values.put("CARGO_BUILD_TARGET", rustTarget);
    values.put("CARGO_PROFILE_DEV_OPT_LEVEL", level);
    values.put("CARGO_PROFILE_RELEASE_OPT_LEVEL", level);
    if (flags(List.of()).contains("-fno-omit-frame-pointer")) {
      values.put("CARGO_BUILD_RUSTFLAGS", "-Cforce-frame-pointers=yes");
    }
    lines.add(
        values.entrySet().stream()
            .map(each -> each.getKey() + "=" + Shell.quote(each.getValue()))
            .collect(Collectors.joining(" ", "export ", "")));
    return lines;
  }

  /** The manifest's flags that name a path are left out: the build runs in folders of its own. */
  private String flags(List<String> own) {
    Cell cell = toolchain.cell();
    return Stream.of(
            cell.opt().subjectFlags(cell.arch()),
            own.stream().filter(flag -> flag.matches("-[DUfm].*|-std=.*")).toList(),
            lastFlags())
        .flatMap(List::stream)
        .collect(Collectors.joining(" "));
  }

  private List<String> lastFlags() {
    return Stream.of(variant.subjectFlags(), variant.commonFlags(), toolchain.cell().opt().flags())
        .flatMap(List::stream)
        .toList();
  }

  /**
   * A project may ignore CFLAGS, or add an -O of its own. The cell's label must be true all the
   * same. Paths and seeds are fixed, so that an unchanged project gives the same files again.
   */
  private List<String> wrapper(List<String> compiler) {
    List<String> first = new ArrayList<>(compiler);
    first.addAll(List.of(BuildScripts.DEBUG_INFO, Toolchain.UNWIND_TABLES));
    first.addAll(toolchain.cell().arch().flags());
    first.addAll(toolchain.cell().opt().subjectFlags(toolchain.cell().arch()));
    first.add(
        toolchain.cell().compiler() == Compiler.CLANG ? "-Qunused-arguments" : "-frandom-seed=0");
    return List.of(
        "#!/bin/sh",
        "exec %s -fdebug-prefix-map=\"$SC_BUILD_DIR\"=build \"$@\" %s"
            .formatted(Shell.join(first), Shell.join(lastFlags())));
  }

  /** These can index the objects of link-time optimisation. */
  private String archiver(String name) {
    String usual =
        toolchain.cell().compiler() == Compiler.CLANG
            ? "llvm-" + name
            : toolchain.gnu("gcc-" + name);
    return toolchain.cell().port().cc().isEmpty()
        ? "\"$(command -v %s || command -v %s)\"".formatted(usual, toolchain.gnu(name))
        : "\"$(%s -print-prog-name=%s)\"".formatted(Shell.join(toolchain.cc()), name);
  }

  private static String writing(String variable, List<String> lines) {
    return "printf '%%s\\n' %s >\"$%s\"".formatted(Shell.join(lines), variable);
  }
}
