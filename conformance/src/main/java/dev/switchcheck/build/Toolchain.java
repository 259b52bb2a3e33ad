package dev.switchcheck.build;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.arch.Architectures;
import dev.switchcheck.runner.Shell;
import dev.switchcheck.subject.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The commands that build and run a cell on a machine with a given CPU, and their packages. */
public record Toolchain(Cell cell, String machine) {
  /** The default everywhere but in GCC 12 for RISC-V, where every backtrace would end at once. */
  public static final String UNWIND_TABLES = "-fasynchronous-unwind-tables";

  /** The packages of the container image that are the same for every cell. */
  public static List<String> commonPackages(String machine) {
    Set<String> packages = new TreeSet<>(List.of("qemu-user"));
    for (Architecture arch : Architectures.ALL) {
      packages.addAll(
          List.of(
              gnuPackage("gcc", arch, machine),
              gnuPackage("g++", arch, machine),
              libcPackage(arch, machine)));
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
    return clang && cell.opt() == Optimisation.O3_LTO ? cell.arch().clangLtoFlags() : List.of();
  }

  public List<String> qemu() {
    List<String> own = cell.port().qemu();
    return own.isEmpty() ? List.of("qemu-" + cell.arch().name()) : located(own);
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
    if (port.cc().isEmpty()) {
      port.packages().forEach(name -> all.add(library(name)));
    }
    return all;
  }

  /** Without dpkg there is no telling, and the compiler will say what it lacks. */
  private Requirement library(String name) {
    String qualified = name + ":" + cell.arch().debianName();
    String test =
        "! command -v dpkg-query || dpkg-query -W -f '${db:Status-Status}\\n' "
            + Shell.join(List.of(qualified, name + ":all"))
            + " | grep -qx installed";
    return new Requirement(name + " for " + cell.arch(), test, isCross() ? qualified : name);
  }
}
