package dev.switchcheck.arch;

import dev.switchcheck.problem.Names;
import dev.switchcheck.problem.Problem;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The one place where an architecture is registered. */
public final class Architectures {
  public static final List<Architecture> ALL = List.of(X86.TABLE, Aarch64.TABLE, Riscv64.TABLE);
  public static final List<Architecture> DEFAULT = List.of(X86.TABLE, Aarch64.TABLE);

  private Architectures() {}

  public static Optional<Architecture> find(String name) {
    return ALL.stream().filter(arch -> arch.isCalled(name.strip())).findFirst();
  }

  public static Architecture named(String name) {
    return find(name).orElseThrow(() -> new Problem(unknown(name)));
  }

  /** The word "all" stands for every one. */
  public static List<Architecture> allNamed(List<String> names) {
    return names.stream()
        .flatMap(
            name -> name.strip().equalsIgnoreCase("all") ? ALL.stream() : Stream.of(named(name)))
        .toList();
  }

  public static String unknown(String name) {
    return Names.unknown("architecture", name, ALL.stream().map(Architecture::name).toList());
  }
}
