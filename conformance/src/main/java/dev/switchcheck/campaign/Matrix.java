package dev.switchcheck.campaign;

import dev.switchcheck.build.Cell;
import dev.switchcheck.check.Check;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.subject.Manifest;
import dev.switchcheck.target.Architecture;
import dev.switchcheck.target.Architectures;
import dev.switchcheck.target.Compiler;
import dev.switchcheck.target.Optimisation;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The cells that a run covers.
 *
 * @param archs as the user names them, or "all"; empty for each manifest's own
 * @param opts empty for -O2, and then the other builds that each check asks for
 */
public record Matrix(
    List<Manifest> subjects,
    List<String> archs,
    List<Compiler> compilers,
    List<Optimisation> opts,
    boolean emulate) {
  public Matrix {
    subjects = subjects.stream().distinct().toList();
    Set<String> names = new HashSet<>();
    for (Manifest subject : subjects) {
      if (!names.add(subject.name())) {
        throw new Problem(
            "two subjects are named \""
                + subject.name()
                + "\"; rename the one in "
                + subject.file());
      }
    }
  }

  public List<Cell> cells() {
    Set<Cell> cells = new LinkedHashSet<>();
    for (Manifest subject : subjects) {

      for (Architecture arch : archsOf(subject)) {
        compilers.forEach(
            compiler ->
                (opts.isEmpty() ? List.of(Optimisation.O2) : opts)
                    .forEach(opt -> cells.add(new Cell(subject, arch, compiler, opt, emulate))));
      }
    }
    return List.copyOf(cells);
  }

  /** So that an upgrade adds no cell, "all" has a newer target only if the manifest names it. */
  private List<Architecture> archsOf(Manifest subject) {
    if (archs.isEmpty()) {
      return subject.archs().isEmpty()
          ? Architectures.having(Architecture.Trait.USUAL)
          : subject.archs();
    }
    return archs.stream()
        .flatMap(
            name ->
                name.strip().equalsIgnoreCase("all")
                    ? Architectures.ALL.stream()
                        .filter(arch -> arch.has(Architecture.Trait.IN_ALL) || subject.names(arch))
                    : Stream.of(Architectures.named(name)))
        .toList();
  }

  public List<Job> jobs(List<Check> checks) {
    return cells().stream()
        .flatMap(
            cell ->
                checks.stream()
                    .map(
                        check ->
                            new Job(cell, check, opts.isEmpty() ? check.otherBuilds() : List.of())))
        .toList();
  }
}
