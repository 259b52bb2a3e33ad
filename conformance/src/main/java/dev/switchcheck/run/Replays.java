package dev.switchcheck.run;

import dev.switchcheck.build.Cell;
import dev.switchcheck.build.Compiler;
import dev.switchcheck.build.Optimisation;
import dev.switchcheck.check.Outcome;
import dev.switchcheck.check.ReplayFile;
import dev.switchcheck.problem.TextFiles;
import dev.switchcheck.subject.Subjects;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Saves failures under {@code out}, by names that tell apart only the cells that a run has. */
public record Replays(Path out, Subjects subjects, List<Cell> cells) {
  /** Returns the file's path relative to {@code out}. */
  String save(Job job, Outcome.Broken failure) {
    Cell cell = job.cell();
    List<String> parts = new ArrayList<>();
    List<String> names = cells.stream().map(each -> each.subject().name()).distinct().toList();
    if (names.size() > 1) {
      String name = cell.subject().name();
      String safe = name.replaceAll("[^\\w.-]", "_");
      parts.add(safe.equals(name) ? name : safe + names.indexOf(name));
    }
    parts.addAll(List.of(job.check().id(), cell.arch().name()));
    if (cell.compiler() != Compiler.GCC || cell.opt() != Optimisation.O2) {
      parts.addAll(List.of(cell.compiler().toString(), cell.opt().toString()));
    }
    String relative = "replays/" + String.join("-", parts) + ".txt";
    Path file = out.resolve(relative).toAbsolutePath().normalize();
    Path subject = Path.of(subjects.nameOf(cell.subject()));
    Path named =
        subject.isAbsolute() ? file.resolveSibling(".").normalize().relativize(subject) : subject;
    TextFiles.write(file, ReplayFile.write(job.check().id(), named.toString(), cell, failure));
    return relative;
  }
}
