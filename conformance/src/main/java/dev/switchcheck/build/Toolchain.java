package dev.switchcheck.build;

import dev.switchcheck.host.Shell;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Compiler;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The commands that build and run a cell on a machine with a given CPU, and their packages. */
public record Toolchain(Cell cell, String machine) {
  /** The default everywhere but in GCC 12 for RISC-V, where every backtrace would end at once. */
  public static final String UNWIND_TABLES = "-fasynchronous-unwind-tables";

  /** The packages that build and run code for these architectures. */
  public static List<String> packagesFor(Collection<Architecture> archs, String machine) {
    Set<String> packages = new TreeSet<>(List.of("qemu-user"));
    for (Architecture arch : archs) {
      packages.add(gnuPackage("gcc", arch, machine));
      packages.add(gnuPackage("g++", arch, machine));
      packages.add(libcPackage(arch, machine));
    }
    return List.copyOf(packages);
  }

  private static String gnuPackage(String tool, Architecture arch, String machine) {
    return arch.isCalled(machine) ? tool : tool + "-" + arch.triple().replace('_', '-');
  }

  private static String libcPackage(Architecture arch, String machine) {
    return arch.isCalled(machine) ? "libc6-dev" : "libc6-dev-" + arch.debianName() + "-cross";
  }

  public boolean isCross() {
    return !cell.arch().isCalled(machine);
  }

  public boolean isEmulated() {
    return isCross() || cell.emulate();
  }

  public List<String> cc() {
    return compiler(cell.port().cc(), "gcc", "clang");
  }

  public List<String> cxx() {
    return compiler(cell.port().cxx(), "g++", "clang++");
  }

  /** What the link needs beyond the optimisation level's own flags. */
  public List<String> ltoLinkFlags() {
    boolean clang = cell.compiler() == Compiler.CLANG && cell.port().cc().isEmpty();
    return clang && cell.opt().optimisesAtLinkTime() ? cell.arch().clangLtoFlags() : List.of();
  }

  /** Lets the program find the subject's shared libraries, and those that they need in turn. */
  public List<String> loaderFlags() {
    return Inputs.libraryFolders(cell).stream()
        .flatMap(
            folder -> Stream.of("-Wl,--disable-new-dtags,-rpath", "-Xlinker", folder.toString()))
        .toList();
  }

  public List<String> qemu() {
    List<String> own = cell.port().qemu();
    return own.isEmpty() ? cell.arch().qemu().subList(0, 1) : located(own);
  }

  /** A program of GCC or binutils, such as addr2line. */
  public String gnu(String tool) {
    return isCross() ? cell.arch().triple() + "-" + tool : tool;
  }

  private List<String> compiler(List<String> own, String gnu, String clang) {
    if (!own.isEmpty()) {
      return located(own);
    }
    return cell.compiler() == Compiler.GCC
        ? List.of(gnu(gnu))
        : List.of(clang, "--target=" + cell.arch().triple());
  }

  private List<String> located(List<String> command) {
    List<String> located = new ArrayList<>(command);
    if (command.get(0).contains("/")) {
      located.set(0, cell.subject().folder().resolve(command.get(0)).normalize().toString());
    }
    return located;
  }

  public List<Requirement> requirements(boolean withCxx) {
    Manifest.Port port = cell.port();
    List<Requirement> all = new ArrayList<>();
    if (port.cc().isEmpty()) {
      // Clang borrows GCC's linker and start-up files.
      all.add(Requirement.program(gnu("gcc"), gnuPackage("gcc", cell.arch(), machine)));
      String test = "test -f \"$(" + gnu("gcc") + " -print-file-name=crt1.o)\"";
      all.add(
          new Requirement(
              "the C library for " + cell.arch(), test, libcPackage(cell.arch(), machine)));
      if (cell.compiler() == Compiler.CLANG) {
        all.add(Requirement.program("clang", "clang"));
      }
      if (ltoLinkFlags().contains("-fuse-ld=lld")) {
        all.add(Requirement.program("ld.lld", "lld"));
      }
    } else {
      all.add(Requirement.program(cc().get(0), ""));
    }
    if (withCxx || port.hasCxx()) {
      all.add(
          port.cxx().isEmpty()
              ? Requirement.program(gnu("g++"), gnuPackage("g++", cell.arch(), machine))
              : Requirement.program(cxx().get(0), ""));
    }
    if (isEmulated()) {
      all.add(Requirement.program(qemu().get(0), port.qemu().isEmpty() ? "qemu-user" : ""));
    }
    port.buildPackages().forEach(name -> all.add(buildTool(name)));
    if (port.cc().isEmpty()) {
      port.packages().forEach(name -> all.add(library(name)));
    }
    return all;
  }

  private Requirement library(String name) {
    String qualified = name + ":" + cell.arch().debianName();
    return new Requirement(
        name + " for " + cell.arch(),
        isInstalled(qualified, name + ":all"),
        isCross() ? qualified : name);
  }

  /** A program of that name will do, wherever it came from. */
  private static Requirement buildTool(String name) {
    return new Requirement(name, "command -v " + name + " || " + isInstalled(name), name);
  }

  /** Without dpkg a package counts as installed, and the build will say what is missing. */
  private static String isInstalled(String... names) {
    return "! command -v dpkg-query || dpkg-query -W -f '${db:Status-Status}\\n' "
        + Shell.join(List.of(names))
        + " | grep -qx installed";
  }
}
