package dev.switchcheck.campaign;

import dev.switchcheck.build.Cell;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.problem.Problem;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.results.Result;
import dev.switchcheck.results.Status;
import dev.switchcheck.subject.Subjects;
import dev.switchcheck.target.Compiler;
import dev.switchcheck.target.Optimisation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Saves failures under {@code out}, by names that tell apart only the cells that a run has. */
public record ReplayWriter(Path out, Subjects subjects, List<Cell> cells) {
  /** Writes the result's replay file, if it has a schedule, and gives the result that names it. */
  Result save(Job job, Result result) {
    Result.Failure failure = result.failure();
    if (failure == null || failure.schedule().isEmpty()) {
      return result;
    }
    Cell cell = job.cell().withOpt(Optimisation.named(result.failingCell().opt()));
    List<String> parts = new ArrayList<>();
    List<String> names = cells.stream().map(each -> each.subject().name()).distinct().toList();
    if (names.size() > 1) {
      String name = cell.subject().name();
      String safe = name.replaceAll("[^\\w.-]", "_");
      parts.add(safe.equals(name) ? name : safe + names.indexOf(name));
    }
    parts.addAll(List.of(job.check().id(), cell.arch().name()));
    if (cell.compiler() != Compiler.GCC || !cell.opt().equals(Optimisation.O2)) {
      parts.addAll(List.of(cell.compiler().toString(), cell.opt().toString()));
    }
    String relative = "replays/" + String.join("-", parts) + ".txt";
    Path file = out.resolve(relative).toAbsolutePath().normalize();
    Path subject = Path.of(subjects.nameOf(cell.subject()));
    Path named =
        subject.isAbsolute() ? file.resolveSibling(".").normalize().relativize(subject) : subject;
    Outcome.Counterexample example =
        new Outcome.Counterexample(failure.shrunkFrom(), failure.setting(), failure.schedule());
    try {
      TextFiles.write(
          file,
          ReplayFile.write(result.check(), named.toString(), cell, result.headline(), example));
      return result.withOrigin(relative, result.seed());
    } catch (Problem e) {
      return result.with(Status.ERROR, e + "\n" + result.message());
    }
  }
}
