package dev.switchcheck.run;

import dev.switchcheck.arch.Architecture;
import dev.switchcheck.arch.Architectures;
import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Compiler;
import dev.switchcheck.build.Optimisation;
import dev.switchcheck.check.Check;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.subject.Manifest;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The cells that a run covers.
 *
 * @param archs empty for each manifest's own
 */
public record Matrix(
    List<Manifest> subjects,
    List<Architecture> archs,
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
      List<Architecture> own = subject.archs().isEmpty() ? Architectures.DEFAULT : subject.archs();
      for (Architecture arch : archs.isEmpty() ? own : archs) {
        compilers.forEach(
            compiler ->
                opts.forEach(opt -> cells.add(new Cell(subject, arch, compiler, opt, emulate))));
      }
    }
    return List.copyOf(cells);
  }

  public List<Job> jobs(List<Check> checks) {
    return cells().stream()
        .flatMap(cell -> checks.stream().map(check -> new Job(cell, check)))
        .toList();
  }
}
